//! The results, as a Markdown table that grows a row at a time.

use crate::common::options::{Machine, Size};
use crate::common::style::Style;
use crate::likeness::Likeness;
use crate::peer::Report;

const HEADING: &str = "\
| scene                | look    |      size |  triangles | llvmpipe ms | Cerium ms |  ratio | PSNR dB | strays |
|----------------------|---------|----------:|-----------:|------------:|----------:|-------:|--------:|-------:|";

pub struct Row {
    pub name: String,
    pub style: Style,
    pub size: Size,
    /// Cerium's, for a frame.
    pub milliseconds: f64,
    pub peer: Report,
    /// The worst over all views.
    pub likeness: Likeness,
}

impl Row {
    pub fn ratio(&self) -> f64 {
        self.peer.milliseconds / self.milliseconds
    }
}

pub struct Table {
    machine: Machine,
    pub rows: Vec<Row>,
}

impl Table {
    pub fn new(machine: Machine) -> Self {
        Self { machine, rows: Vec::new() }
    }

    pub fn print(&mut self, row: Row) {
        let Row { name, style, size, milliseconds, peer, likeness } = &row;
        if self.rows.is_empty() {
            println!("Cerium {}\n{}\n\n{HEADING}", self.machine, peer.driver);
        }
        println!(
            "| {name:20} | {style:7} | {size:>9} | {:10} | {:11.3} | {milliseconds:9.3} | {:5.1}x \
             | {:7.1} | {:5.2}% |",
            peer.triangles,
            peer.milliseconds,
            row.ratio(),
            likeness.psnr,
            likeness.strays * 100.0,
        );
        self.rows.push(row);
    }

    pub fn print_summary(&self) {
        for (shading, lambert) in [("Lambert", true), ("PBR", false)] {
            let rows = self.rows.iter().filter(|row| (row.style == Style::Lambert) == lambert);
            let ratios: Vec<_> = rows.map(Row::ratio).collect();
            if let Some(least) = ratios.iter().copied().reduce(f64::min) {
                let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
                println!("\n{shading}: geometric mean {mean:.1}x, least {least:.1}x.");
            }
        }
    }

    /// The rows that the two renderers drew differently.
    pub fn differing(&self) -> Vec<String> {
        let rows = self.rows.iter().filter(|row| !row.likeness.is_same());
        rows.map(|row| format!("{} ({})", row.name, row.style)).collect()
    }
}

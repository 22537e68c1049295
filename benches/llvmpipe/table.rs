//! The results, as a Markdown table that grows a row at a time.

use crate::common::options::{Machine, Size};
use crate::likeness::Likeness;
use crate::peer::Report;

const HEADING: &str = "\
| scene                |      size |  triangles | llvmpipe ms | Cerium ms |  ratio | PSNR dB | strays |
|----------------------|----------:|-----------:|------------:|----------:|-------:|--------:|-------:|";

pub struct Row {
    pub name: String,
    pub size: Size,
    /// Cerium's, for a frame.
    pub milliseconds: f64,
    pub peer: Report,
    /// The worst over all views.
    pub likeness: Likeness,
}

impl Row {
    fn ratio(&self) -> f64 {
        self.peer.milliseconds / self.milliseconds
    }
}

pub struct Table {
    machine: Machine,
    rows: Vec<Row>,
}

impl Table {
    pub fn new(machine: Machine) -> Self {
        Self { machine, rows: Vec::new() }
    }

    pub fn print(&mut self, row: Row) {
        let Row { name, size, milliseconds, peer, likeness } = &row;
        if self.rows.is_empty() {
            println!("Cerium {}\n{}\n\n{HEADING}", self.machine, peer.driver);
        }
        println!(
            "| {name:20} | {size:>9} | {:10} | {:11.3} | {milliseconds:9.3} | {:5.1}x | {:7.1} \
             | {:5.2}% |",
            peer.triangles,
            peer.milliseconds,
            row.ratio(),
            likeness.psnr,
            likeness.strays * 100.0,
        );
        self.rows.push(row);
    }

    pub fn print_summary(&self) {
        let ratios = || self.rows.iter().map(Row::ratio);
        let mean = (ratios().map(f64::ln).sum::<f64>() / self.rows.len() as f64).exp();
        let least = ratios().fold(f64::INFINITY, f64::min);
        println!("\nGeometric mean {mean:.1}x, least {least:.1}x.");
    }

    /// The scenes that the two renderers drew differently.
    pub fn differing(&self) -> Vec<&str> {
        self.rows.iter().filter(|row| !row.likeness.is_same()).map(|row| &*row.name).collect()
    }
}

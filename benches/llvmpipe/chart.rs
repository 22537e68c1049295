//! The results as an SVG chart: a bar for each ratio.

use std::fmt::Write;

use quick_xml::escape::escape;

use crate::common::options::Machine;
use crate::common::style::Style;
use crate::table::Row;

const WIDTH: f64 = 720.0;
const ROW_HEIGHT: f64 = 24.0;
const BARS_LEFT: f64 = 210.0;
const LONGEST_BAR: f64 = 450.0;
const BARS_TOP: f64 = 44.0;

pub fn svg(rows: &[Row], machine: Machine) -> String {
    let unit = LONGEST_BAR / rows.iter().map(Row::ratio).fold(1.0, f64::max);
    let bottom = BARS_TOP + rows.len() as f64 * ROW_HEIGHT;
    let (height, peer) = (bottom + ROW_HEIGHT, BARS_LEFT + unit);
    let bars = rows.iter().zip(0..).fold(String::new(), |mut bars, (row, index)| {
        let (top, length) = (BARS_TOP + f64::from(index) * ROW_HEIGHT, row.ratio() * unit);
        let label = format!("{}, {}", cerium::output::printable(&row.name), row.style);
        let color = if row.style == Style::Lambert { "#33658a" } else { "#e69f00" };
        writeln!(
            bars,
            r#"<g transform="translate({BARS_LEFT} {top})"><text x="-8" y="14" text-anchor="end">{}</text><rect width="{length:.1}" height="18" fill="{color}"/><text x="{length:.1}" dx="6" y="14">{:.1}×</text></g>"#,
            escape(label),
            row.ratio(),
        )
        .expect("a string takes every write");
        bars
    });
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/>
<text x="20" y="26" font-weight="bold">Cerium's speed, as a multiple of llvmpipe's ({machine})</text>
{bars}<path d="M{peer:.1} {BARS_TOP}V{bottom}" stroke="black" stroke-dasharray="3 3"/>
<text x="{peer:.1}" y="{bottom}" dy="13" text-anchor="middle">llvmpipe</text>
</svg>
"#
    )
}

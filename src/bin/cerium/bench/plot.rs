//! A report as an SVG chart: frame rate by worker count, beside where the workers' time goes.
//!
//! Both panels are bars, a row for each count, since counts such as 1, 2, 6 and 64 would crowd one
//! end of a common axis.

use std::io::{Result, Write};

use quick_xml::escape::escape;

use super::report::{PREDICTION_CAVEAT, PredictedRun, Report, Run};

const WIDTH: f64 = 960.0;
const MARGIN: f64 = 20.0;
const ROW_HEIGHT: f64 = 30.0;
const BAR_HEIGHT: f64 = 20.0;
const RATE_PANEL: Panel = Panel { left: 90.0, width: 290.0 };
const SHARE_PANEL: Panel = Panel { left: 590.0, width: 350.0 };

const MEASURED: &str = r##"fill="#33658a""##;
const PREDICTED: &str = r##"fill="#e8f0f6" stroke="#33658a" stroke-dasharray="4 3""##;
const IDLE: &str = r##"fill="#dddddd""##;
/// Okabe and Ito's palette, which readers with a colour deficiency can tell apart.
const TASK_COLORS: [&str; 7] =
    ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#0072b2"];

struct Panel {
    left: f64,
    width: f64,
}

/// The chart so far. It grows downward a row at a time.
#[derive(Default)]
struct Chart {
    elements: Vec<String>,
    /// The middle of the present row.
    y: f64,
}

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let predicted = report.prediction.as_ref().map_or(&[][..], |prediction| &prediction.runs);
    let rates = report.runs.iter().map(|run| run.fps).chain(predicted.iter().map(|run| run.fps));
    let top_rate = rates.fold(0.0, f64::max);

    let mut chart = Chart::default();
    chart.next_row();
    chart.text(MARGIN, r#"font-size="15" font-weight="bold""#, &report.title());
    chart.next_row();
    for (x, heading) in [
        (MARGIN, "Workers"),
        (RATE_PANEL.left, "Frames per second"),
        (SHARE_PANEL.left, "Share of the workers' time"),
    ] {
        chart.text(x, r#"font-weight="bold""#, heading);
    }
    for run in &report.runs {
        chart.rate_row(&run.label(), run.fps / top_rate, MEASURED, &measured_caption(run));
        chart.shares(&report.shares(run));
    }
    let legend_top = chart.y;
    for run in predicted {
        let caption = predicted_caption(run);
        chart.rate_row(&run.workers.to_string(), run.fps / top_rate, PREDICTED, &caption);
    }
    if let Some(note) = report.oversubscription_note() {
        chart.note(&note);
    }
    if !predicted.is_empty() {
        chart.note(&format!("Dashed bars are a prediction. {PREDICTION_CAVEAT}"));
    }
    let bottom = std::mem::replace(&mut chart.y, legend_top + ROW_HEIGHT / 3.0);
    chart.legend(&report.share_names());
    let height = bottom.max(chart.y) + ROW_HEIGHT;

    let size = format!(r#"width="{WIDTH}" height="{height}""#);
    let font = r#"font-family="sans-serif" font-size="13""#;
    let view = format!(r#"viewBox="0 0 {WIDTH} {height}""#);
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {view} {font}>"#)?;
    writeln!(out, "<rect {size} fill=\"white\"/>\n{}\n</svg>", chart.elements.join("\n"))
}

fn measured_caption(run: &Run) -> String {
    match run.speedup {
        Some(speedup) => format!("{:.1} ({speedup:.2}×)", run.fps),
        None => format!("{:.1}", run.fps),
    }
}

fn predicted_caption(run: &PredictedRun) -> String {
    format!("{:.1} ({:.2}×), predicted", run.fps, run.speedup)
}

/// The paint for share `index` of `count`, of which the last is idle time.
fn share_paint(index: usize, count: usize) -> String {
    if index + 1 == count {
        IDLE.to_owned()
    } else {
        format!(r#"fill="{}""#, TASK_COLORS[index % TASK_COLORS.len()])
    }
}

impl Chart {
    fn next_row(&mut self) {
        self.y += ROW_HEIGHT;
    }

    fn rate_row(&mut self, workers: &str, fraction: f64, paint: &str, caption: &str) {
        self.next_row();
        self.text(MARGIN, "", workers);
        let length = fraction * RATE_PANEL.width;
        self.bar(RATE_PANEL.left, [length, BAR_HEIGHT], paint);
        self.text(RATE_PANEL.left + length + 8.0, "", caption);
    }

    fn shares(&mut self, shares: &[f64]) {
        const ROOM_FOR_A_LABEL: f64 = 32.0;
        let mut x = SHARE_PANEL.left;
        for (index, share) in shares.iter().enumerate() {
            let length = share * SHARE_PANEL.width;
            self.bar(x, [length, BAR_HEIGHT], &share_paint(index, shares.len()));
            if length >= ROOM_FOR_A_LABEL {
                let label = format!("{:.0}%", 100.0 * share);
                self.text(x + length / 2.0, r#"font-size="11" text-anchor="middle""#, &label);
            }
            x += length;
        }
    }

    fn legend(&mut self, names: &[&str]) {
        const SWATCH: f64 = 12.0;
        for (index, name) in names.iter().enumerate() {
            self.y += 1.5 * SWATCH;
            self.bar(SHARE_PANEL.left, [SWATCH; 2], &share_paint(index, names.len()));
            self.text(SHARE_PANEL.left + 1.5 * SWATCH, "", name);
        }
    }

    fn note(&mut self, note: &str) {
        self.next_row();
        self.text(MARGIN, r##"font-size="12" fill="#555555""##, note);
    }

    fn bar(&mut self, x: f64, [width, height]: [f64; 2], paint: &str) {
        let y = self.y - height / 2.0;
        let bar =
            format!(r#"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="{height}" {paint}/>"#);
        self.elements.push(bar);
    }

    fn text(&mut self, x: f64, style: &str, text: &str) {
        let (y, text) = (self.y, escape(text));
        self.elements
            .push(format!(r#"<text x="{x:.1}" y="{y}" dy="0.35em" {style}>{text}</text>"#));
    }
}

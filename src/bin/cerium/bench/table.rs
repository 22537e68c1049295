//! A report as text.

use std::io::{Result, Write};

use super::report::{CellFigures, PREDICTION_CAVEAT, PredictedRun, Report, Run};

const UNKNOWN: &str = "-";

/// A heading, and a cell for each row.
type Column = (String, Vec<String>);

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{}\n", report.title())?;
    write_columns(&run_columns(report), out)?;
    if let Some(note) = report.oversubscription_note() {
        writeln!(out, "{note}")?;
    }

    let cell_runs: Vec<_> =
        report.runs.iter().filter_map(|run| Some((run, run.cell.as_ref()?))).collect();
    if !cell_runs.is_empty() {
        writeln!(out, "\nDMA, for each frame and all SPEs:")?;
        write_columns(&cell_columns(&cell_runs), out)?;
    }

    if let Some(prediction) = &report.prediction {
        let recorded = prediction.recorded_workers;
        writeln!(out, "\nPrediction from the {recorded}-worker run. {PREDICTION_CAVEAT}")?;
        write_columns(&predicted_columns(&prediction.runs), out)?;
    }
    Ok(())
}

fn run_columns(report: &Report) -> Vec<Column> {
    let runs = &report.runs[..];
    let mut columns = vec![
        column("workers", runs, Run::label),
        column("fps", runs, |run| format!("{:.1}", run.fps)),
        column("median ms", runs, |run| format!("{:.3}", run.median_ms)),
        column("p99 ms", runs, |run| format!("{:.3}", run.p99_ms)),
        column("speed-up", runs, |run| run.speedup.map_or(UNKNOWN.into(), times)),
        column("efficiency", runs, |run| run.efficiency.map_or(UNKNOWN.into(), percent)),
    ];
    for (index, name) in report.share_names().iter().enumerate() {
        columns.push(column(name, runs, |run| percent(report.shares(run)[index])));
    }
    columns
}

fn cell_columns(runs: &[(&Run, &CellFigures)]) -> Vec<Column> {
    let megabytes = |bytes: f64| format!("{:.3}", bytes / 1e6);
    vec![
        column("workers", runs, |(run, _)| run.label()),
        column("transfers", runs, |(_, cell)| format!("{:.0}", cell.dma_transfers)),
        column("MB in", runs, |(_, cell)| megabytes(cell.dma_bytes_in)),
        column("MB out", runs, |(_, cell)| megabytes(cell.dma_bytes_out)),
        column("modelled wait ms", runs, |(_, cell)| format!("{:.3}", cell.dma_wait_ms)),
        column("tile hits", runs, |(_, cell)| cell.tile_hit_rate.map_or(UNKNOWN.into(), percent)),
        column("peak local store KB", runs, |(_, cell)| {
            cell.peak_local_store_bytes.div_ceil(1024).to_string()
        }),
    ]
}

fn predicted_columns(runs: &[PredictedRun]) -> Vec<Column> {
    vec![
        column("workers", runs, |run| run.workers.to_string()),
        column("fps", runs, |run| format!("{:.1}", run.fps)),
        column("mean ms", runs, |run| format!("{:.3}", run.ms_per_frame)),
        column("speed-up", runs, |run| times(run.speedup)),
        column("efficiency", runs, |run| percent(run.efficiency)),
    ]
}

fn column<Row>(heading: &str, rows: &[Row], cell: impl Fn(&Row) -> String) -> Column {
    (heading.to_owned(), rows.iter().map(cell).collect())
}

/// Writes the columns side by side, each aligned to the right.
fn write_columns(columns: &[Column], out: &mut dyn Write) -> Result<()> {
    let mut lines = vec![Vec::new(); 1 + columns[0].1.len()];
    for (heading, cells) in columns {
        let width = cells.iter().map(String::len).fold(heading.len(), usize::max);
        for (line, cell) in lines.iter_mut().zip([heading].into_iter().chain(cells)) {
            line.push(format!("{cell:>width$}"));
        }
    }
    lines.iter().try_for_each(|line| writeln!(out, "{}", line.join("  ")))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn times(factor: f64) -> String {
    format!("{factor:.2}x")
}

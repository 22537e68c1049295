//! A report as text.

use std::io::{Result, Write};

use cerium::output::Table;

use super::report::{CellFigures, PREDICTION_CAVEAT, PredictedRun, Report, Run};

const UNKNOWN: &str = "-";

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{}\n", report.title())?;
    write!(out, "{}", run_table(report))?;
    if let Some(note) = report.oversubscription_note() {
        writeln!(out, "{note}")?;
    }

    let cell_runs: Vec<_> =
        report.runs.iter().filter_map(|run| Some((run, run.cell.as_ref()?))).collect();
    if !cell_runs.is_empty() {
        writeln!(out, "\nDMA, for each frame and all SPEs:")?;
        write!(out, "{}", cell_table(&cell_runs))?;
    }

    if let Some(prediction) = &report.prediction {
        let recorded = prediction.recorded_workers;
        writeln!(out, "\nPrediction from the {recorded}-worker run. {PREDICTION_CAVEAT}")?;
        write!(out, "{}", prediction_table(&prediction.runs))?;
    }
    Ok(())
}

fn run_table(report: &Report) -> Table {
    let runs = || report.runs.iter();
    let table = Table::default()
        .column("workers", runs().map(Run::label))
        .column("fps", runs().map(|run| format!("{:.1}", run.fps)))
        .column("median ms", runs().map(|run| format!("{:.3}", run.median_ms)))
        .column("p99 ms", runs().map(|run| format!("{:.3}", run.p99_ms)))
        .column("speed-up", runs().map(|run| run.speedup.map_or(UNKNOWN.into(), times)))
        .column("efficiency", runs().map(|run| run.efficiency.map_or(UNKNOWN.into(), percent)));
    report.share_names().iter().enumerate().fold(table, |table, (index, name)| {
        table.column(name, runs().map(|run| percent(report.shares(run)[index])))
    })
}

fn cell_table(runs: &[(&Run, &CellFigures)]) -> Table {
    let cells = || runs.iter().map(|(_, cell)| cell);
    let megabytes = |bytes: f64| format!("{:.3}", bytes / 1e6);
    let kilobytes = |cell: &&CellFigures| cell.peak_local_store_bytes.div_ceil(1024).to_string();
    Table::default()
        .column("workers", runs.iter().map(|(run, _)| run.label()))
        .column("transfers", cells().map(|cell| format!("{:.0}", cell.dma_transfers)))
        .column("MB in", cells().map(|cell| megabytes(cell.dma_bytes_in)))
        .column("MB out", cells().map(|cell| megabytes(cell.dma_bytes_out)))
        .column("modelled wait ms", cells().map(|cell| format!("{:.3}", cell.dma_wait_ms)))
        .column("tile hits", cells().map(|cell| cell.tile_hit_rate.map_or(UNKNOWN.into(), percent)))
        .column("peak local store KB", cells().map(kilobytes))
}

fn prediction_table(runs: &[PredictedRun]) -> Table {
    Table::default()
        .column("workers", runs.iter().map(|run| run.workers.to_string()))
        .column("fps", runs.iter().map(|run| format!("{:.1}", run.fps)))
        .column("mean ms", runs.iter().map(|run| format!("{:.3}", run.ms_per_frame)))
        .column("speed-up", runs.iter().map(|run| times(run.speedup)))
        .column("efficiency", runs.iter().map(|run| percent(run.efficiency)))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn times(factor: f64) -> String {
    format!("{factor:.2}x")
}

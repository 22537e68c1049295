//! A recording as a timeline, in the Trace Event JSON format of Perfetto and Chrome.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Recording, Run};
use crate::spe_sim::Direction;
use crate::task::CALLER;

impl Recording {
    /// Writes a timeline that <https://ui.perfetto.dev> opens, with a row for each SPE.
    ///
    /// Under the Cell model a run's first 16 DMAs are shown within it, up to 100,000 in all. The
    /// host outruns a Cell's bus, so a DMA's slice is cut short where the next one begins; its
    /// modelled time is among its arguments.
    pub fn write_trace(&self, writer: impl Write) -> io::Result<()> {
        let rows = (0..self.workers).map(row_name);
        let main_thread = self
            .main_thread_spans()
            .map(|(start, end)| slice("main", "main thread", CALLER, start, end, json!({})));
        let runs = self.runs.iter().flat_map(|run| [task_slice(run)].into_iter().chain(dma(run)));

        // Event by event, since a long recording would be huge as one `Value`.
        let mut writer = BufWriter::new(writer);
        writer.write_all(br#"{"displayTimeUnit":"ns","traceEvents":["#)?;
        for (number, event) in rows.chain(main_thread).chain(runs).enumerate() {
            writer.write_all(if number == 0 { b"\n" } else { b",\n" })?;
            serde_json::to_writer(&mut writer, &event)?;
        }
        writer.write_all(b"\n]}\n")?;
        writer.flush()
    }
}

/// Viewers treat thread 0 as the system's idle thread, so rows are numbered from 1.
fn row(worker: usize) -> usize {
    worker + 1
}

fn row_name(worker: usize) -> Value {
    let name = format!("SPE {worker}");
    json!({ "ph": "M", "name": "thread_name", "pid": 1, "tid": row(worker), "args": { "name": name } })
}

fn task_slice(run: &Run) -> Value {
    let args = run.index.map_or(json!({}), |index| json!({ "index": index }));
    slice("task", run.name, run.worker, run.start, run.end, args)
}

/// Slices in one row must nest, so each of these ends before the next and within the run.
fn dma(run: &Run) -> impl Iterator<Item = Value> {
    let limits = run.dma.iter().skip(1).map(|next| next.start).chain([run.end]);
    run.dma.iter().zip(limits).map(|(transfer, limit)| {
        let name = match transfer.direction {
            Direction::Get => "DMA get",
            Direction::Put => "DMA put",
        };
        let end = limit.min(transfer.start + transfer.modelled);
        let args =
            json!({ "bytes": transfer.bytes, "modelled_us": microseconds(transfer.modelled) });
        slice("dma", name, run.worker, transfer.start, end, args)
    })
}

fn slice(
    category: &str,
    name: &str,
    worker: usize,
    start: Duration,
    end: Duration,
    args: Value,
) -> Value {
    json!({
        "ph": "X",
        "cat": category,
        "name": name,
        "pid": 1,
        "tid": row(worker),
        "ts": microseconds(start),
        "dur": microseconds(end.saturating_sub(start)),
        "args": args,
    })
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

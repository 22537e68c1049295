//! A benchmark's figures. `--json` prints them as they are, and the table and the chart show them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use cerium::options::Size;
use cerium::output::printable;
use cerium::taskmanager::MemoryModel;
use cerium::taskmanager::{Counters, Recording};
use serde::Serialize;

use super::Options;
use super::measure::Measurement;
use crate::threads;

pub const PREDICTION_CAVEAT: &str = "It ignores memory bandwidth.";

#[derive(Serialize)]
pub struct Report {
    model: String,
    size: Size,
    frames: u32,
    memory: String,
    cores: usize,
    pub runs: Vec<Run>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Prediction>,
}

#[derive(Serialize)]
pub struct Run {
    workers: usize,
    /// Whether there were more workers than cores.
    oversubscribed: bool,
    /// Wall time divided by frames.
    ms_per_frame: f64,
    pub fps: f64,
    pub median_ms: f64,
    pub p99_ms: f64,
    /// Against the run on one worker, if there is one.
    pub speedup: Option<f64>,
    pub efficiency: Option<f64>,
    shares: Shares,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<CellFigures>,
}

/// Fractions of all the workers' time. They add up to 1.
#[derive(Serialize)]
struct Shares {
    tasks: BTreeMap<&'static str, f64>,
    main_thread: f64,
    scheduling: f64,
    idle: f64,
}

/// DMA figures are for one frame, and for all SPEs together.
#[derive(Serialize)]
pub struct CellFigures {
    pub dma_transfers: f64,
    pub dma_bytes_in: f64,
    pub dma_bytes_out: f64,
    pub dma_wait_ms: f64,
    /// `None` if no texel was read.
    pub tile_hit_rate: Option<f64>,
    pub peak_local_store_bytes: usize,
}

#[derive(Serialize)]
pub struct Prediction {
    pub recorded_workers: usize,
    caveat: &'static str,
    pub runs: Vec<PredictedRun>,
}

#[derive(Serialize)]
pub struct PredictedRun {
    pub workers: usize,
    pub ms_per_frame: f64,
    pub fps: f64,
    pub speedup: f64,
    pub efficiency: f64,
}

impl Report {
    pub fn new(options: &Options) -> Self {
        Self {
            model: options.model.display().to_string(),
            size: options.size,
            frames: options.frames,
            memory: options.machine.memory.to_string(),
            cores: threads::cores(),
            runs: Vec::new(),
            prediction: None,
        }
    }

    /// Fills in each run's speed-up and efficiency.
    pub fn compare_with_one_worker(&mut self) {
        let alone = self.runs.iter().find(|run| run.workers == 1).map(|run| run.ms_per_frame);
        for run in &mut self.runs {
            run.speedup = alone.map(|alone| alone / run.ms_per_frame);
            run.efficiency = run.speedup.map(|speedup| speedup / run.workers as f64);
        }
    }

    pub fn title(&self) -> String {
        let Self { model, size, frames, memory, .. } = self;

        format!("{}: {size}, {frames} frames, {memory} memory", printable(model))
    }

    /// What the mark in [`Run::label`] means, if any run has it.
    pub fn oversubscription_note(&self) -> Option<String> {
        let note = || format!("* More workers than this machine has cores ({}).", self.cores);
        self.runs.iter().any(|run| run.oversubscribed).then(note)
    }

    /// What the workers' time is divided into: the tasks of any run, and idleness last.
    pub fn share_names(&self) -> Vec<&'static str> {
        self.task_names().chain(["main thread", "scheduling", "idle"]).collect()
    }

    /// One run's fraction for each of [`Self::share_names`].
    pub fn shares(&self, run: &Run) -> Vec<f64> {
        let Shares { tasks, main_thread, scheduling, idle } = &run.shares;
        let in_tasks = self.task_names().map(|name| tasks.get(name).unwrap_or(&0.0));
        in_tasks.chain([main_thread, scheduling, idle]).copied().collect()
    }

    fn task_names(&self) -> impl Iterator<Item = &'static str> {
        let names = self.runs.iter().flat_map(|run| run.shares.tasks.keys().copied());
        BTreeSet::from_iter(names).into_iter()
    }
}

impl Run {
    pub fn new(workers: usize, measurement: &Measurement, memory: MemoryModel) -> Self {
        let Measurement { frame_times, counters, recording, .. } = measurement;
        let mut sorted = frame_times.clone();
        sorted.sort_unstable();
        let ms_per_frame = mean_ms(frame_times);
        Self {
            workers,
            oversubscribed: workers > threads::cores(),
            ms_per_frame,
            fps: 1e3 / ms_per_frame,
            median_ms: ms(percentile(&sorted, 50)),
            p99_ms: ms(percentile(&sorted, 99)),
            speedup: None,
            efficiency: None,
            shares: Shares::new(recording),
            cell: (memory == MemoryModel::Cell)
                .then(|| CellFigures::new(counters, frame_times.len())),
        }
    }

    /// The number of workers, marked if it is above the number of cores.
    pub fn label(&self) -> String {
        format!("{}{}", self.workers, if self.oversubscribed { '*' } else { ' ' })
    }
}

impl Shares {
    fn new(recording: &Recording) -> Self {
        let shares = recording.shares();
        Self {
            tasks: shares.tasks.iter().map(|&(name, time)| (name, shares.fraction(time))).collect(),
            main_thread: shares.fraction(shares.main_thread),
            scheduling: shares.fraction(shares.scheduling),
            idle: shares.fraction(shares.idle),
        }
    }
}

impl CellFigures {
    fn new(counters: &Counters, frames: usize) -> Self {
        let per_frame = |total: u64| total as f64 / frames as f64;
        let lookups = counters.cache_hits + counters.cache_misses;
        Self {
            dma_transfers: per_frame(counters.transfers),
            dma_bytes_in: per_frame(counters.bytes_in),
            dma_bytes_out: per_frame(counters.bytes_out),
            dma_wait_ms: ms(counters.dma_wait) / frames as f64,
            tile_hit_rate: (lookups > 0).then(|| counters.cache_hits as f64 / lookups as f64),
            peak_local_store_bytes: counters.peak_local_store,
        }
    }
}

impl Prediction {
    pub fn new(measurement: &Measurement, counts: &[usize]) -> Self {
        let recording = &measurement.recording;
        let recorded_workers = recording.workers();
        // Recording slows a pass a little. Replays are scaled so that the one on the recorded
        // number of workers takes as long as the timed pass did.
        let scale = mean_ms(&measurement.frame_times) / ms(recording.predict(recorded_workers));
        let predict = |workers| scale * ms(recording.predict(workers));
        let alone = predict(1);
        let run = |&workers: &usize| {
            let ms_per_frame = predict(workers);
            let speedup = alone / ms_per_frame;
            let efficiency = speedup / workers as f64;
            PredictedRun { workers, ms_per_frame, fps: 1e3 / ms_per_frame, speedup, efficiency }
        };
        Self { recorded_workers, caveat: PREDICTION_CAVEAT, runs: counts.iter().map(run).collect() }
    }
}

/// The least time that `percent` of the frames did not exceed.
fn percentile(sorted: &[Duration], percent: usize) -> Duration {
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

fn mean_ms(times: &[Duration]) -> f64 {
    ms(times.iter().sum()) / times.len() as f64
}

fn ms(time: Duration) -> f64 {
    1e3 * time.as_secs_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let seconds = |count, percent| {
            percentile(&Vec::from_iter((1..=count).map(Duration::from_secs)), percent).as_secs()
        };
        assert_eq!([seconds(1, 50), seconds(5, 50), seconds(200, 50)], [1, 3, 100]);
        assert_eq!([seconds(1, 99), seconds(5, 99), seconds(200, 99)], [1, 5, 198]);
    }
}

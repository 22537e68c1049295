//! The TaskManager as its users see it.

mod data;
mod failure;
mod order;
mod recording;
mod soak;

use std::sync::Mutex;

use cerium_taskmanager::{Config, MemoryModel, TaskManager};

fn manager(workers: usize, memory: MemoryModel) -> TaskManager {
    TaskManager::new(Config { workers, memory }).unwrap()
}

fn direct(workers: usize) -> TaskManager {
    manager(workers, MemoryModel::Direct)
}

/// Managers with one worker and with several, under both models.
fn managers() -> impl Iterator<Item = TaskManager> {
    let models = [MemoryModel::Direct, MemoryModel::Cell];
    [1, 2, 5].into_iter().flat_map(move |workers| models.map(|memory| manager(workers, memory)))
}

/// What tasks did, in order.
struct Journal<T>(Mutex<Vec<T>>);

impl<T> Journal<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// Returns what a task's body should.
    fn note(&self, entry: T) -> Result<(), cerium_taskmanager::Error> {
        self.0.lock().unwrap().push(entry);
        Ok(())
    }

    fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

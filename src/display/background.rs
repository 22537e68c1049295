//! Threads for what must go on working while the game is busy, or stuck.

use std::convert::Infallible;
use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// How long a background thread may block before it looks whether it should stop.
pub const TICK: Duration = Duration::from_millis(25);

/// A thread that is told to stop, and waited for, when this is dropped.
pub struct Background(Option<(Sender<Infallible>, JoinHandle<()>)>);

/// A background thread's side of the request to stop.
pub struct Stop(Receiver<Infallible>);

impl Background {
    pub fn spawn(name: &str, body: impl FnOnce(Stop) + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let thread = thread::Builder::new().name(name.into()).spawn(|| body(Stop(receiver)))?;
        Ok(Self(Some((sender, thread))))
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            // If it panicked, it has said so already.
            let _ = thread.join();
        }
    }
}

impl Stop {
    pub fn comes_within(&self, time: Duration) -> bool {
        self.0.recv_timeout(time) == Err(RecvTimeoutError::Disconnected)
    }
}

//! The game's hold on the screen.
//!
//! The game takes the screen and flips its pages. It is given up from other threads, which work
//! even if the game is stuck: for a switch of terminals, and in an emergency. No flip may follow
//! that, or the console's text would be on a page that is not shown.

use std::io;
use std::sync::Mutex;

use crate::display::emergency::lock;

/// The part of a screen that differs between DRM and fbdev.
pub trait Scanout: Send + Sync {
    /// Takes the screen, at the start or from another virtual terminal, and shows this page.
    fn acquire(&self, page: usize) -> io::Result<()>;

    /// Shows this page, and returns when the one before it is no longer being read.
    fn flip(&self, page: usize) -> io::Result<()>;

    /// Puts the screen back as it was found, as far as the device still lets it.
    fn release(&self);
}

/// Dropping it releases the screen.
pub struct Hold {
    scanout: Box<dyn Scanout>,
    is_held: Mutex<bool>,
}

impl Hold {
    pub fn new(scanout: impl Scanout + 'static) -> Self {
        Self { scanout: Box::new(scanout), is_held: Mutex::new(true) }
    }

    pub fn acquire(&self, page: usize) -> io::Result<()> {
        let mut is_held = lock(&self.is_held);
        *is_held = true;
        self.scanout.acquire(page)
    }

    /// Does nothing while the screen is released.
    pub fn flip(&self, page: usize) -> io::Result<()> {
        let is_held = lock(&self.is_held);
        if *is_held { self.scanout.flip(page) } else { Ok(()) }
    }

    /// Waits for a flip that is under way.
    pub fn release(&self) {
        let mut is_held = lock(&self.is_held);
        if std::mem::take(&mut *is_held) {
            self.scanout.release();
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.release();
    }
}

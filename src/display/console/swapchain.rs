//! Which page is on the screen, which is about to be, and which may be drawn.
//!
//! A flip ends at the screen's next refresh, so it runs on a thread of its own and the caller goes
//! back to drawing. The caller waits only when it needs the result: when a second frame is ready
//! before the first is on the screen, or when every other page is taken. Either way it is ahead.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::layout::Viewport;
use super::page::{Cord, Page};
use super::scanout::Hold;
use crate::display::Pace;
use crate::rendering::Frame;

/// One on the screen, one waiting for the refresh, and one being drawn.
pub const MOST_PAGES: usize = 3;

pub struct Swapchain {
    pages: Vec<Page>,
    hold: Arc<Hold>,
    pace: Pace,
    shown: usize,
    flipping: Option<(usize, JoinHandle<io::Result<()>>)>,
    /// The pages whose frames are out, oldest first.
    lent: VecDeque<usize>,
    waited: Duration,
}

impl Swapchain {
    pub fn new(pages: Vec<Page>, hold: Hold, pace: Pace) -> io::Result<Self> {
        let (hold, lent, waited) = (Arc::new(hold), VecDeque::new(), Duration::ZERO);
        let mut chain = Self { pages, hold, pace, shown: 0, flipping: None, lent, waited };
        chain.acquire()?;
        Ok(chain)
    }

    pub fn viewport(&self) -> Viewport {
        self.pages[0].viewport()
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    pub fn hold(&self) -> Arc<Hold> {
        Arc::clone(&self.hold)
    }

    pub fn brake(&self) -> Brake {
        Brake {
            cords: self.pages.iter().map(Page::cord).collect(),
            hold: Arc::downgrade(&self.hold),
        }
    }

    pub fn take_time_waited(&mut self) -> Duration {
        std::mem::take(&mut self.waited)
    }

    /// Whether no frame is out.
    pub fn is_idle(&self) -> bool {
        self.lent.is_empty()
    }

    /// Takes the screen and blanks it. No frame may be out.
    pub fn acquire(&mut self) -> io::Result<()> {
        self.hold.acquire(self.shown)?;
        self.pages.iter_mut().for_each(Page::clear);
        Ok(())
    }

    pub fn lend(&mut self) -> io::Result<Option<Frame<'static>>> {
        let has_flipped = self.flipping.as_ref().is_some_and(|(_, flip)| flip.is_finished());
        if has_flipped || self.is_idle() && self.free_page().is_none() {
            self.finish_flip()?;
        }
        let Some(page) = self.free_page() else { return Ok(None) };
        let frame = self.pages[page].lend()?;
        self.lent.push_back(page);
        Ok(Some(frame))
    }

    /// Takes a frame back without showing it, and tells which page it was.
    pub fn take_back(&mut self, frame: Frame<'static>) -> usize {
        let page = self.lent.pop_front().expect("only lent frames come back");
        self.pages[page].take_back(frame);
        page
    }

    pub fn present(&mut self, frame: Frame<'static>) -> io::Result<()> {
        let page = self.take_back(frame);
        if self.pages.len() > 1 {
            self.finish_flip()?;
            let hold = self.hold();
            let flip = thread::Builder::new().name("flip".into()).spawn(move || hold.flip(page));
            self.flipping = Some((page, flip?));
        }
        Ok(())
    }

    /// A lone page has to be drawn while it is shown.
    fn free_page(&self) -> Option<usize> {
        let flipping = self.flipping.as_ref().map(|&(page, _)| page);
        let is_hidden =
            |page| self.pages.len() == 1 || page != self.shown && Some(page) != flipping;
        (0..self.pages.len()).find(|page| is_hidden(*page) && !self.lent.contains(page))
    }

    pub fn finish_flip(&mut self) -> io::Result<()> {
        if let Some((page, flip)) = self.flipping.take() {
            let start = Instant::now();
            flip.join().map_err(|_| io::Error::other("a page flip panicked"))??;
            self.waited += start.elapsed();
            self.shown = page;
        }
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // The flip shares the hold, which must put the screen back before the console is restored.
        let _ = self.finish_flip();
    }
}

/// A way to stop a swapchain at once, from any thread.
pub struct Brake {
    cords: Vec<Cord>,
    hold: Weak<Hold>,
}

impl Brake {
    /// The workers may be in mid-frame, and would otherwise draw over the console's text.
    pub fn pull(self) {
        self.cords.iter().for_each(Cord::cut);
        self.hold.upgrade().inspect(|hold| hold.release());
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;
    use std::sync::mpsc::{Receiver, Sender, channel};

    use super::super::layout::{Encoding, Layout};
    use super::super::scanout::Scanout;
    use super::*;
    use crate::options::Size;

    /// A screen that refreshes when it is told to, and has gone when nobody is left to tell it.
    struct Screen(Mutex<Receiver<()>>);

    impl Scanout for Screen {
        fn acquire(&self, _: usize) -> io::Result<()> {
            Ok(())
        }

        fn release(&self) {}

        fn flip(&self, _: usize) -> io::Result<()> {
            self.0.lock().unwrap().recv().map_err(io::Error::other)
        }
    }

    fn chain(pages: usize) -> (Swapchain, Sender<()>) {
        let file = tempfile::tempfile().unwrap();
        file.set_len(64).unwrap();
        let size = Size { width: 1, height: 1 };
        let top = Layout { start: 0, size, pitch: 4, encoding: Encoding::XRGB8888 };
        let pages =
            (0..pages).map(|row| Page::map(&file, 0, top.shifted(0, row as u32), None).unwrap());
        let (refresh, refreshes) = channel();
        let screen = Hold::new(Screen(Mutex::new(refreshes)));
        (Swapchain::new(pages.collect(), screen, Pace::Free).unwrap(), refresh)
    }

    #[test]
    fn drawing_goes_on_while_a_flip_waits_but_never_on_a_visible_page() {
        let (mut chain, refresh) = chain(3);
        let first = chain.lend().unwrap().unwrap();
        chain.present(first).unwrap();
        let second = chain.lend().unwrap().unwrap();
        assert_eq!(chain.lent, [2]);
        assert!(chain.lend().unwrap().is_none(), "page 0 is still on the screen");

        refresh.send(()).unwrap();
        chain.present(second).unwrap();
        chain.lend().unwrap().unwrap();
        assert_eq!(chain.lent, [0]);
    }

    #[test]
    fn a_lone_page_is_lent_to_one_frame_at_a_time() {
        let (mut chain, _refresh) = chain(1);
        let frame = chain.lend().unwrap().unwrap();
        assert!(chain.lend().unwrap().is_none());
        chain.present(frame).unwrap();
        assert!(chain.lend().unwrap().is_some());
    }

    #[test]
    fn no_flip_reaches_the_screen_after_the_brake() {
        let (mut chain, _) = chain(2);
        let frame = chain.lend().unwrap().unwrap();
        chain.brake().pull();
        chain.present(frame).unwrap();
        assert!(chain.finish_flip().is_ok(), "this screen fails any flip");
    }

    #[test]
    fn a_failed_flip_is_reported() {
        let (mut chain, _) = chain(2);
        let frame = chain.lend().unwrap().unwrap();
        chain.present(frame).unwrap();
        assert!(chain.lend().is_err());
    }
}

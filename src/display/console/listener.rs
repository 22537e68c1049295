//! The thread that reads the devices and answers the kernel.
//!
//! Grabbed keys never reach the kernel's console, so Ctrl+C and Ctrl+Alt+F*n* are acted on here,
//! where they work even if the game is stuck.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use super::devices::Devices;
use super::layout::Viewport;
use super::scanout::Hold;
use super::vt::VirtualTerminal;
use crate::display::background::{Stop, TICK};
use crate::display::signals;
use crate::input::{Event, Key, Source};

/// How long a switch of terminals waits for the game to stop drawing.
const TIME_TO_LEAVE: Duration = Duration::from_secs(2);

pub enum Notice {
    Input(Event),
    /// Another terminal is to have the screen. Dropping the sender says that drawing has stopped.
    Leave(Sender<Infallible>),
    Return,
    Failure(io::Error),
}

pub struct Listener {
    terminal: Option<Arc<VirtualTerminal>>,
    /// `None` while another terminal has them.
    devices: Option<Devices>,
    hold: Arc<Hold>,
    viewport: Viewport,
    notices: Sender<Notice>,
    control_is_down: bool,
    alt_is_down: bool,
}

impl Listener {
    pub fn new(
        terminal: Option<Arc<VirtualTerminal>>,
        hold: Arc<Hold>,
        viewport: Viewport,
        notices: Sender<Notice>,
    ) -> io::Result<Self> {
        let devices = Some(Devices::open(viewport)?);
        Ok(Self {
            terminal,
            devices,
            hold,
            viewport,
            notices,
            control_is_down: false,
            alt_is_down: false,
        })
    }

    pub fn run(mut self, stop: Stop) {
        while !stop.comes_within(if self.devices.is_some() { Duration::ZERO } else { TICK }) {
            self.follow_switches();
            match self.devices.as_mut().map_or(Ok(Vec::new()), |devices| devices.read(TICK)) {
                Ok(events) => events.into_iter().for_each(|event| self.handle(event)),
                Err(error) => return self.tell(Notice::Failure(error)),
            }
        }
    }

    fn follow_switches(&mut self) {
        let Some(terminal) = self.terminal.clone() else { return };
        if terminal.has_returned() {
            self.come_back();
        }
        if terminal.is_asked_to_leave() {
            self.devices = None;
            self.handle(Event::ReleaseAll);
            let (still_drawing, stopped) = mpsc::channel();
            self.tell(Notice::Leave(still_drawing));
            let _ = stopped.recv_timeout(TIME_TO_LEAVE);
            self.hold.release();
            if !terminal.leave() {
                self.come_back();
            }
        }
    }

    fn come_back(&mut self) {
        self.devices = Some(Devices::unscanned(self.viewport));
        self.tell(Notice::Return);
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::ReleaseAll => (self.control_is_down, self.alt_is_down) = (false, false),
            Event::Switch(Source::Key(key), is_down) => match key {
                Key::Control => self.control_is_down = is_down,
                Key::Alt => self.alt_is_down = is_down,
                Key::Char('c') if is_down && self.control_is_down => return signals::interrupt(),
                Key::Function(number) if is_down && self.alt_is_down => {
                    // As on the console itself, a switch that fails does nothing.
                    let _ = self.terminal.as_ref().map(|it| it.switch_to(number.into()));
                    return;
                }
                _ => {}
            },
            _ => {}
        }
        self.tell(Notice::Input(event));
    }

    fn tell(&self, notice: Notice) {
        // Nobody listens any more only when this thread is about to be stopped.
        let _ = self.notices.send(notice);
    }
}

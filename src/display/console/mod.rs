//! The bare Linux console: a screen through DRM or fbdev, and input through evdev.
//!
//! The two kinds of screen differ only in how they make [pages](page) and show one. They share the
//! [swapchain], the [virtual terminal](vt) and the [listener] that reads the devices.

mod devices;
pub mod drm;
pub mod fbdev;
mod layout;
mod listener;
mod page;
mod scanout;
mod swapchain;
mod sys;
mod touch;
mod translate;
mod vt;

use std::convert::Infallible;
use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use self::listener::{Listener, Notice};
use self::swapchain::{Brake, Swapchain};
use self::vt::VirtualTerminal;
use super::background::Background;
use super::emergency::Restorer;
use super::{Display, Pace, Request};
use crate::input::Event;
use crate::options::Size;
use crate::rendering::Frame;

/// The fields are dropped in this order: input is let go, the screen is put back, and then the
/// text returns.
pub struct Console {
    notices: Receiver<Notice>,
    presence: Presence,
    _listener: Background,
    swapchain: Swapchain,
    restorer: Restorer,
}

/// Whether the game's virtual terminal is the one on the screen.
enum Presence {
    Here,
    /// The switch waits until this is dropped.
    Leaving {
        _still_drawing: Sender<Infallible>,
    },
    Away,
    Returning,
}

impl Console {
    pub fn open(
        open_screen: fn(Option<Size>) -> io::Result<Swapchain>,
        request: Request,
    ) -> io::Result<Self> {
        // The terminal comes first: text that scrolls would move the screen that was measured.
        let terminal = VirtualTerminal::open()?.map(Arc::new);
        let (borrowed, (new_brake, brake)) = (terminal.clone(), mpsc::channel::<Brake>());
        let restorer = Restorer::new(move || {
            brake.try_iter().for_each(Brake::pull);
            borrowed.iter().for_each(|terminal| terminal.give_back());
        })?;
        terminal.iter().try_for_each(|terminal| terminal.take())?;
        let swapchain = open_screen(request.size)?;
        new_brake.send(swapchain.brake()).expect("the restorer holds the other end");

        let (sender, notices) = mpsc::channel();
        let listener = Listener::new(terminal, swapchain.hold(), swapchain.viewport(), sender)?;
        let _listener = Background::spawn("console", |stop| listener.run(stop))?;
        Ok(Self { notices, presence: Presence::Here, _listener, swapchain, restorer })
    }
}

impl Display for Console {
    fn size(&self) -> Size {
        self.swapchain.viewport().picture
    }

    fn pace(&self) -> Pace {
        self.swapchain.pace()
    }

    fn poll(&mut self, events: &mut Vec<Event>) -> io::Result<()> {
        self.restorer.check()?;
        for notice in self.notices.try_iter() {
            match notice {
                Notice::Input(event) => events.push(event),
                Notice::Leave(_still_drawing) => {
                    self.presence = Presence::Leaving { _still_drawing };
                    events.push(Event::Visible(false));
                }
                Notice::Return => self.presence = Presence::Returning,
                Notice::Failure(error) => return Err(error),
            }
        }
        // The screen changes hands only when the frames in flight have come back.
        match self.presence {
            Presence::Leaving { .. } if self.swapchain.is_idle() => {
                self.swapchain.finish_flip()?;
                self.presence = Presence::Away;
            }
            Presence::Returning if self.swapchain.is_idle() => {
                self.swapchain.acquire()?;
                self.presence = Presence::Here;
                events.push(Event::Visible(true));
            }
            _ => {}
        }
        Ok(())
    }

    fn lend(&mut self) -> io::Result<Option<Frame<'static>>> {
        self.swapchain.lend()
    }

    fn present(&mut self, frame: Frame<'static>) -> io::Result<()> {
        if matches!(self.presence, Presence::Here) {
            return self.swapchain.present(frame);
        }
        self.swapchain.take_back(frame);
        Ok(())
    }

    fn wait_for_screen(&mut self) -> io::Result<()> {
        self.swapchain.finish_flip()
    }

    fn take_time_waited(&mut self) -> Duration {
        self.swapchain.take_time_waited()
    }
}

/// Opens a device that belongs to `group`, with an error that says what to do.
fn open_device(path: &Path, group: &str) -> io::Result<File> {
    File::options().read(true).write(true).open(path).map_err(|error| {
        let path = path.display();
        let message = match error.kind() {
            io::ErrorKind::NotFound => format!("there is no {path}"),
            io::ErrorKind::PermissionDenied => format!(
                "you may not use {path}: join its group with `sudo usermod -aG {group} $USER`, \
                 and log in again"
            ),
            _ => format!("cannot open {path}: {error}"),
        };
        io::Error::new(error.kind(), message)
    })
}

/// Waits until one of `devices` has something to read, or has gone. False after `timeout`.
fn wait_for_input<'a>(
    devices: impl IntoIterator<Item = BorrowedFd<'a>>,
    timeout: Duration,
) -> io::Result<bool> {
    let for_input = |device| PollFd::from_borrowed_fd(device, PollFlags::IN);
    let mut devices: Vec<PollFd> = devices.into_iter().map(for_input).collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    Ok(rustix::io::retry_on_intr(|| poll(&mut devices, Some(&timeout)))? > 0)
}

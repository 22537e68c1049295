//! `--display terminal`: two pixels to a character, as the colours of an upper half block.
//!
//! Frames are drawn larger than that and averaged down, since at so few pixels a thin thing would
//! otherwise flicker in and out of sight.

mod keys;
mod letters;
mod screen;

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use termina::{EventReader, PlatformTerminal, Terminal as _};

use self::keys::Keys;
use self::screen::Screen;
use super::background::{Background, Stop, TICK};
use super::emergency::Restorer;
use super::offscreen::Spares;
use super::{Display, Pace, Request, signals};
use crate::input::Event;
use crate::options::Size;
use crate::rendering::Frame;
use crate::scenegraph::Label;

/// Enough to play by, and half of the bytes that 60 would send down a remote connection.
const FRAMES_A_SECOND: u32 = 30;
/// How many of a frame's pixels, each way, make one of the terminal's.
const SUPERSAMPLING: u32 = 4;
/// Only changes are sent, so whatever else is printed would stay in the picture without this.
const TIME_BETWEEN_REPAINTS: Duration = Duration::from_secs(2);
/// Text of fewer of the terminal's pixels than this is a smear, and is printed as characters.
const SMALLEST_TEXT: f32 = 10.0;
/// More characters each way than any screen shows.
const MOST_CHARACTERS: u16 = 2048;

/// In order: the alternate screen, no cursor, no wrapping, reports of focus and of the mouse, and
/// kitty's keyboard protocol, in which keys are reported as they go up too.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1004h\x1b[?1003h\x1b[?1006h\x1b[>11u";
/// Ends any update that was cut short, and undoes [`ENTER`].
const LEAVE: &str =
    "\x1b[?2026l\x1b[0m\x1b[<u\x1b[?1006l\x1b[?1003l\x1b[?1004l\x1b[?7h\x1b[?25h\x1b[?1049l";

/// The fields are dropped in this order: reading stops, and then the terminal is restored.
pub struct Terminal {
    _reader: Background,
    restorer: Restorer,
    device: PlatformTerminal,
    reports: Receiver<io::Result<termina::Event>>,
    keys: Keys,
    screen: Screen,
    last_repaint: Instant,
    chosen_size: Option<Size>,
    spares: Spares,
}

impl Terminal {
    pub fn open(request: Request) -> io::Result<Self> {
        if !io::stdout().is_terminal() {
            return Err(io::Error::other("standard output is not a terminal (over SSH, use -t)"));
        }
        if std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
            return Err(io::Error::other("this terminal cannot show colours (TERM=dumb)"));
        }
        let mut device = PlatformTerminal::new()?;
        let screen = Screen::new(characters(&device));
        // A handle of its own, because the other may be in mid-write when this one is needed.
        // Dropping one waits for any signal handler, so an emergency must not do that.
        let (mut spare, mut has_left) = (PlatformTerminal::new()?, false);
        let restorer = Restorer::new(move || {
            if !std::mem::replace(&mut has_left, true) {
                // If the terminal has gone, there is nothing to restore.
                let _ = spare.enter_cooked_mode();
                let _ = spare.write_all(LEAVE.as_bytes()).and_then(|()| spare.flush());
            }
        })?;
        device.enter_raw_mode()?;
        device.write_all(ENTER.as_bytes()).and_then(|()| device.flush())?;

        let (sender, reports) = mpsc::channel();
        let reader = device.event_reader();
        let _reader = Background::spawn("terminal", move |stop| {
            let outcome = read(&reader, &stop, |report| drop(sender.send(Ok(report))));
            let _ = outcome.map_err(|error| sender.send(Err(error)));
        })?;
        let (keys, spares, chosen_size) = (Keys::default(), Spares::default(), request.size);
        Ok(Self {
            _reader,
            restorer,
            device,
            reports,
            keys,
            screen,
            last_repaint: Instant::now(),
            chosen_size,
            spares,
        })
    }
}

impl Display for Terminal {
    fn size(&self) -> Size {
        let [width, height] = self.screen.pixels().map(|side| side * SUPERSAMPLING);
        self.chosen_size.unwrap_or(Size { width, height })
    }

    fn pace(&self) -> Pace {
        Pace::Timer(FRAMES_A_SECOND)
    }

    fn poll(&mut self, events: &mut Vec<Event>) -> io::Result<()> {
        self.screen.resize(characters(&self.device));
        let (now, size) = (Instant::now(), self.size());
        for report in self.reports.try_iter() {
            match report? {
                termina::Event::Key(key) => self.keys.report(key, now, events),
                termina::Event::Mouse(mouse) => {
                    events.push(Event::PointerAt(self.screen.locate(
                        mouse.column,
                        mouse.row,
                        size,
                    )));
                    events.extend(keys::mouse_action(mouse.kind));
                }
                termina::Event::FocusOut => events.push(Event::ReleaseAll),
                _ => {}
            }
        }
        self.keys.release_stale(now, events);
        Ok(())
    }

    fn lend(&mut self) -> io::Result<Option<Frame<'static>>> {
        self.spares.take(self.size()).map(Some)
    }

    fn present(&mut self, frame: Frame<'static>) -> io::Result<()> {
        self.restorer.check()?;
        if self.last_repaint.elapsed() >= TIME_BETWEEN_REPAINTS {
            self.last_repaint = Instant::now();
            self.screen.forget();
        }
        let update = self.screen.update(frame.pixels(), Size::of(&frame));
        self.spares.keep(frame);
        self.device.write_all(update.as_bytes()).and_then(|()| self.device.flush())
    }

    fn smallest_text(&self) -> f32 {
        SMALLEST_TEXT * self.screen.reduction(self.size())
    }

    fn set_labels(&mut self, labels: &[Label]) {
        self.screen.set_labels(labels, self.size());
    }
}

/// The columns and rows. A serial line does not know them, and is taken to have the usual.
fn characters(device: &PlatformTerminal) -> [u32; 2] {
    let size = device.get_dimensions().map_or([80, 24], |size| [size.cols, size.rows]);
    size.map(|side| side.clamp(1, MOST_CHARACTERS).into())
}

/// In raw mode Ctrl+C is only a key, so it is acted on here, where it works if the game is stuck.
fn read(reader: &EventReader, stop: &Stop, pass_on: impl Fn(termina::Event)) -> io::Result<()> {
    while !stop.comes_within(Duration::ZERO) {
        if reader.poll(Some(TICK), |_| true)? {
            match reader.read(|_| true)? {
                termina::Event::Key(key) if keys::is_interrupt(key) => signals::interrupt(),
                report => pass_on(report),
            }
        }
    }
    Ok(())
}

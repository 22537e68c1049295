//! The virtual terminal that a game draws over.
//!
//! In graphics mode the kernel draws no text and no cursor, but switches terminals only if it can
//! ask the owner first, by a signal. The keyboard's mode is left alone. So even after SIGKILL,
//! which nothing can handle, the keys work, and switching away and back resets the terminal.

use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::termios::{QueueSelector, tcflush};
use signal_hook::SigId;
use signal_hook::consts::{SIGUSR1, SIGUSR2};

use super::sys::{self, VtMode};

const LEAVE_SIGNAL: c_int = SIGUSR1;
const RETURN_SIGNAL: c_int = SIGUSR2;

pub struct VirtualTerminal {
    device: File,
    number: u16,
    asked_to_leave: Flag,
    has_returned: Flag,
}

impl VirtualTerminal {
    /// The terminal that the program was started from, or else the one on the screen. `None` if
    /// the kernel has no virtual terminals.
    pub fn open() -> io::Result<Option<Self>> {
        let own = open("/dev/tty").ok().filter(|device| sys::KDGETMODE.get(device).is_ok());
        let device = match own.map_or_else(|| open("/dev/tty0").and_then(unless_owned), Ok) {
            Ok(device) => device,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                return Err(io::Error::other("start it from a text console, or as root"));
            }
            Err(error) => return Err(error),
        };
        let number = libc::minor(sys::TIOCGDEV.get(&device)?.into()) as u16;
        let (asked_to_leave, has_returned) = (Flag::new(LEAVE_SIGNAL)?, Flag::new(RETURN_SIGNAL)?);
        Ok(Some(Self { device, number, asked_to_leave, has_returned }))
    }

    /// Brings it to the screen, in graphics mode.
    pub fn take(&self) -> io::Result<()> {
        self.switch_to(self.number)?;
        sys::VT_WAITACTIVE.send(&self.device, self.number)?;
        let (relsig, acqsig) = (LEAVE_SIGNAL as i16, RETURN_SIGNAL as i16);
        let mode = VtMode { mode: sys::VT_PROCESS, relsig, acqsig, ..VtMode::default() };
        sys::VT_SETMODE.send(&self.device, mode)?;
        sys::KDSETMODE.send(&self.device, sys::KD_GRAPHICS)
    }

    /// Does all that it can, whatever fails.
    pub fn give_back(&self) {
        // A hang-up, as when the shell is killed, leaves every open file of the terminal dead.
        let reopened = open(&format!("/dev/tty{}", self.number));
        let device = reopened.as_ref().unwrap_or(&self.device);
        // Only a change of mode redraws the text, which putting the screen back may have disturbed.
        let _ = sys::KDSETMODE.send(device, sys::KD_GRAPHICS);
        let _ = sys::KDSETMODE.send(device, sys::KD_TEXT);
        let _ = sys::VT_SETMODE.send(device, VtMode::default());
        // What was typed before the keyboard could be grabbed is not for the shell.
        let _ = tcflush(device, QueueSelector::IFlush);
    }

    pub fn switch_to(&self, number: u16) -> io::Result<()> {
        sys::VT_ACTIVATE.send(&self.device, number)
    }

    /// Whether the kernel has asked to switch away. It waits for [`leave`](Self::leave).
    pub fn is_asked_to_leave(&self) -> bool {
        self.asked_to_leave.take()
    }

    /// Returns whether the switch happened.
    pub fn leave(&self) -> bool {
        // One switch may have been asked for several times.
        self.asked_to_leave.take();
        sys::VT_RELDISP.send(&self.device, sys::VT_ALLOW_SWITCH).is_ok()
    }

    /// Whether the kernel has switched back.
    pub fn has_returned(&self) -> bool {
        let has_returned = self.has_returned.take();
        if has_returned {
            // Linux asks for this answer, but does not depend on it.
            let _ = sys::VT_RELDISP.send(&self.device, sys::VT_ACKACQ);
        }
        has_returned
    }
}

fn open(path: &str) -> io::Result<File> {
    File::options().write(true).custom_flags(libc::O_NOCTTY).open(path)
}

/// Refuses a terminal that a desktop, or another game, is drawing on.
fn unless_owned(device: File) -> io::Result<File> {
    if sys::VT_GETMODE.get(&device)?.mode == sys::VT_PROCESS {
        let advice = "switch to a text console, with Ctrl+Alt+F3 for example";
        return Err(io::Error::other(format!("another program has the screen: {advice}")));
    }
    Ok(device)
}

/// Set by a signal.
struct Flag(Arc<AtomicBool>, SigId);

impl Flag {
    fn new(signal: c_int) -> io::Result<Self> {
        let flag = Arc::default();
        signal_hook::flag::register(signal, Arc::clone(&flag)).map(|handler| Self(flag, handler))
    }

    fn take(&self) -> bool {
        self.0.swap(false, Ordering::SeqCst)
    }
}

impl Drop for Flag {
    fn drop(&mut self) {
        signal_hook::low_level::unregister(self.1);
    }
}

//! The keyboards, mice and gamepads in `/dev/input`, as they come and go.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::translate::Translator;
use super::{open_device, wait_for_input};
use crate::input::Event;
use crate::options::Size;

const TIME_BETWEEN_SCANS: Duration = Duration::from_secs(1);

struct Device {
    evdev: evdev::Device,
    translator: Translator,
}

/// Dropping them lets their keys reach the console again.
pub struct Devices {
    /// `None` for what is not for playing with, such as the power button.
    by_path: BTreeMap<PathBuf, Option<Device>>,
    picture: Size,
    next_scan: Instant,
}

impl Devices {
    /// Fails if there are devices, but the user may not open any.
    pub fn open(picture: Size) -> io::Result<Self> {
        let mut devices = Self::unscanned(picture);
        match devices.scan() {
            Some(refusal) if devices.by_path.values().all(Option::is_none) => Err(refusal),
            _ => Ok(devices),
        }
    }

    /// They are opened by the first read.
    pub fn unscanned(picture: Size) -> Self {
        Self { by_path: BTreeMap::new(), picture, next_scan: Instant::now() }
    }

    /// Waits up to `timeout` for the player to do something.
    pub fn read(&mut self, timeout: Duration) -> io::Result<Vec<Event>> {
        if Instant::now() >= self.next_scan {
            self.scan();
        }
        self.by_path.values_mut().flatten().for_each(Device::grab_when_idle);
        wait_for_input(self.by_path.values().flatten().map(|it| it.evdev.as_fd()), timeout)?;

        let mut events = Vec::new();
        self.by_path.retain(|_, device| {
            let is_unplugged = device.as_mut().is_some_and(|it| it.read(&mut events).is_err());
            if is_unplugged {
                events.push(Event::ReleaseAll);
            }
            !is_unplugged
        });
        Ok(events)
    }

    /// Opens what is new. Returns a refusal for lack of permission, if there was one.
    fn scan(&mut self) -> Option<io::Error> {
        self.next_scan = Instant::now() + TIME_BETWEEN_SCANS;
        self.by_path.retain(|path, device| device.is_some() || path.exists());
        let mut refusal = None;
        for entry in fs::read_dir("/dev/input").into_iter().flatten().flatten() {
            let path = entry.path();
            let is_evdev = entry.file_name().as_encoded_bytes().starts_with(b"event");
            if is_evdev && !self.by_path.contains_key(&path) {
                match open_device(&path, "input").and_then(|file| Device::new(file, self.picture)) {
                    Ok(device) => drop(self.by_path.insert(path, device)),
                    Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                        refusal = Some(error);
                    }
                    // It may be only just arriving, so the next scan tries again.
                    Err(_) => {}
                }
            }
        }
        refusal
    }
}

impl Device {
    fn new(file: fs::File, picture: Size) -> io::Result<Option<Self>> {
        let evdev = evdev::Device::from_fd(file.into())?;
        evdev.set_nonblocking(true)?;
        Ok(Translator::new(&evdev, picture)?.map(|translator| Self { evdev, translator }))
    }

    /// A grab while a key is down would hide its release from the console, where it would stick.
    fn grab_when_idle(&mut self) {
        let is_idle = |keys: evdev::AttributeSet<_>| keys.iter().next().is_none();
        if !self.evdev.is_grabbed() && self.evdev.get_key_state().is_ok_and(is_idle) {
            // If another program holds the device, its keys reach neither the game nor the shell.
            let _ = self.evdev.grab();
        }
    }

    fn read(&mut self, events: &mut Vec<Event>) -> io::Result<()> {
        match self.evdev.fetch_events() {
            Ok(fetched) => fetched.for_each(|event| self.translator.translate(event, events)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

//! The keyboards, mice and gamepads in `/dev/input`, as they come and go.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::{self, DirEntry};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::DirEntryExt;
use std::time::{Duration, Instant};

use super::layout::Viewport;
use super::translate::Translator;
use super::{open_device, wait_for_input};
use crate::input::Event;

const TIME_BETWEEN_SCANS: Duration = Duration::from_secs(1);

struct Device {
    evdev: evdev::Device,
    translator: Translator,
}

/// Dropping them lets their keys reach the console again.
pub struct Devices {
    /// `None` for what is not for playing with, such as the power button. A path would not do as
    /// the key, since the next device to be plugged in gets that of the last to be pulled out.
    by_inode: BTreeMap<u64, Option<Device>>,
    viewport: Viewport,
    next_scan: Instant,
}

impl Devices {
    /// Fails if there are devices, but the user may not open any.
    pub fn open(viewport: Viewport) -> io::Result<Self> {
        let mut devices = Self::unscanned(viewport);
        match devices.scan() {
            Some(refusal) if devices.by_inode.values().all(Option::is_none) => Err(refusal),
            _ => Ok(devices),
        }
    }

    /// They are opened by the first read.
    pub fn unscanned(viewport: Viewport) -> Self {
        Self { by_inode: BTreeMap::new(), viewport, next_scan: Instant::now() }
    }

    /// Waits up to `timeout` for the player to do something.
    pub fn read(&mut self, timeout: Duration) -> io::Result<Vec<Event>> {
        if Instant::now() >= self.next_scan {
            self.scan();
        }
        self.by_inode.values_mut().flatten().for_each(Device::grab_when_idle);
        wait_for_input(self.by_inode.values().flatten().map(|it| it.evdev.as_fd()), timeout)?;

        let mut events = Vec::new();
        self.by_inode.retain(|_, device| {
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
        let entries = fs::read_dir("/dev/input").into_iter().flatten().flatten();
        let is_evdev =
            |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"event");
        let mut refusal = None;
        for entry in entries.filter(is_evdev) {
            if let Entry::Vacant(place) = self.by_inode.entry(entry.ino()) {
                let file = open_device(&entry.path(), "input");
                match file.and_then(|file| Device::new(file, self.viewport)) {
                    Ok(device) => _ = place.insert(device),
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
    fn new(file: fs::File, viewport: Viewport) -> io::Result<Option<Self>> {
        let evdev = evdev::Device::from_fd(file.into())?;
        evdev.set_nonblocking(true)?;
        Ok(Translator::new(&evdev, viewport)?.map(|translator| Self { evdev, translator }))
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

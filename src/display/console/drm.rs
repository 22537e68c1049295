//! `--display drm`: dumb buffers and page flips, on the first connected monitor.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use drm::Device as _;
use drm::buffer::{Buffer, DrmFourcc};
use drm::control::{
    Device as _, Event, Mode, ModeTypeFlags, PageFlipFlags, connector, crtc, framebuffer,
};

use super::layout::{Encoding, Layout};
use super::page::Page;
use super::scanout::{Hold, Scanout};
use super::swapchain::{MOST_PAGES, Swapchain};
use super::{open_device, wait_for_input};
use crate::display::Pace;
use crate::options::Size;

/// A flip takes one refresh. After this long, it will never come.
const FLIP_TIMEOUT: Duration = Duration::from_secs(10);

/// Closing it frees the buffers that were made through it.
struct Card(File);

impl AsFd for Card {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl drm::Device for Card {}
impl drm::control::Device for Card {}

struct Output {
    card: Card,
    connector: connector::Handle,
    /// As it was found.
    crtc: crtc::Info,
    mode: Mode,
    framebuffers: Vec<framebuffer::Handle>,
}

pub fn open(size: Option<Size>) -> io::Result<Swapchain> {
    let entries = fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    let cards = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"card"));
    let mut paths: Vec<PathBuf> = cards.map(|entry| entry.path()).collect();
    paths.sort();
    // The first card may only compute, or have no monitor.
    let mut failures = Vec::new();
    for path in paths {
        match Output::find(&path, size) {
            Ok(output) => return output.into_swapchain(size),
            Err(cause) => failures.push(cause.to_string()),
        }
    }
    if failures.is_empty() {
        failures.push("there is no graphics card in /dev/dri".into());
    }
    Err(io::Error::other(failures.join(", and ")))
}

impl Output {
    fn find(path: &Path, size: Option<Size>) -> io::Result<Self> {
        let card = Card(open_device(path, "video")?);
        let failure = |cause: &str| io::Error::other(format!("{} {cause}", path.display()));
        let resources = card.resource_handles().map_err(|_| failure("has no outputs"))?;
        card.acquire_master_lock().map_err(|_| {
            failure("is in use: switch to a text console, with Ctrl+Alt+F3 for example")
        })?;

        let connectors = resources.connectors().iter();
        let (connector, mode) = connectors
            .filter_map(|&handle| card.get_connector(handle, true).ok())
            .filter(|connector| connector.state() != connector::State::Disconnected)
            .filter_map(|connector| {
                best_mode(connector.modes(), size).map(|mode| (connector, mode))
            })
            .min_by_key(|(connector, _)| connector.state() != connector::State::Connected)
            .ok_or_else(|| failure("has no monitor connected"))?;

        let encoder = |handle| card.get_encoder(handle).ok();
        let current = connector.current_encoder().and_then(encoder).and_then(|it| it.crtc());
        let encoders = connector.encoders().iter().copied().filter_map(encoder);
        let mut possible = encoders.flat_map(|it| resources.filter_crtcs(it.possible_crtcs()));
        let crtc = current.or_else(|| possible.next());
        let crtc = card.get_crtc(crtc.ok_or_else(|| failure("cannot drive its monitor"))?)?;
        Ok(Self { card, connector: connector.handle(), crtc, mode, framebuffers: Vec::new() })
    }

    fn into_swapchain(mut self, picture: Option<Size>) -> io::Result<Swapchain> {
        let pages = (0..MOST_PAGES).map(|_| self.add_page(picture)).collect::<io::Result<_>>()?;
        let pace = Pace::Refresh(self.mode.vrefresh());
        Swapchain::new(pages, Hold::new(self), pace)
    }

    fn add_page(&mut self, picture: Option<Size>) -> io::Result<Page> {
        let (card, size) = (&self.card, size_of_mode(&self.mode));
        let buffer = card.create_dumb_buffer((size.width, size.height), DrmFourcc::Xrgb8888, 32)?;
        self.framebuffers.push(card.add_framebuffer(&buffer, 24, 32)?);
        let offset = drm_ffi::mode::dumbbuffer::map(card.as_fd(), buffer.handle().into(), 0, 0)?;
        let pitch = buffer.pitch() as usize;
        let screen = Layout { start: 0, size, pitch, encoding: Encoding::XRGB8888 };
        Page::map(&card.0, offset.offset, screen, picture)
    }
}

impl Scanout for Output {
    fn acquire(&self, page: usize) -> io::Result<()> {
        let taken = |cause| io::Error::other(format!("another program has the screen: {cause}"));
        self.card.acquire_master_lock().map_err(taken)?;
        let (crtc, framebuffer) = (self.crtc.handle(), Some(self.framebuffers[page]));
        self.card.set_crtc(crtc, framebuffer, (0, 0), &[self.connector], Some(self.mode))
    }

    fn flip(&self, page: usize) -> io::Result<()> {
        let framebuffer = self.framebuffers[page];
        self.card.page_flip(self.crtc.handle(), framebuffer, PageFlipFlags::EVENT, None)?;
        while wait_for_input([self.card.as_fd()], FLIP_TIMEOUT)? {
            if self.card.receive_events()?.any(|event| matches!(event, Event::PageFlip(_))) {
                return Ok(());
            }
        }
        Err(io::Error::other("the screen has stopped refreshing"))
    }

    fn release(&self) {
        let Self { card, crtc, connector, .. } = self;
        if let Some(framebuffer) = crtc.framebuffer() {
            let (position, mode) = (crtc.position(), crtc.mode());
            let _ = card.set_crtc(crtc.handle(), Some(framebuffer), position, &[*connector], mode);
        }
        let _ = card.release_master_lock();
    }
}

/// A mode of the size that was asked for, or else the monitor's own. Of equals, the first is best.
fn best_mode(modes: &[Mode], size: Option<Size>) -> Option<Mode> {
    let is_preferred = |mode: &Mode| mode.mode_type().contains(ModeTypeFlags::PREFERRED);
    modes.iter().copied().min_by_key(|mode| (Some(size_of_mode(mode)) != size, !is_preferred(mode)))
}

fn size_of_mode(mode: &Mode) -> Size {
    let (width, height) = mode.size();
    Size { width: width.into(), height: height.into() }
}

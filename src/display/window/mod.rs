//! `--display window`: a desktop window, through SDL2.
//!
//! Everything here runs on the thread that runs the game, which macOS needs to be the main one.
//! Frames are drawn in memory, at the window's size in real pixels, and copied to a texture.

mod events;

use std::io;
use std::time::{Duration, Instant};

use sdl2::controller::GameController;
use sdl2::event::Event as SdlEvent;
use sdl2::keyboard::Scancode;
use sdl2::pixels::PixelFormatEnum;
use sdl2::render::{Texture, TextureCreator, WindowCanvas};
use sdl2::video::{FullscreenType, WindowContext};
use sdl2::{EventPump, GameControllerSubsystem};

use super::offscreen::Spares;
use super::{DEFAULT_SIZE, Display, Pace, Request};
use crate::glam::Vec2;
use crate::input::Event;
use crate::options::Size;
use crate::rendering::Frame;

/// What SDL falls back on where there is no desktop. Cerium's own displays serve better there.
const DRIVERS_WITHOUT_WINDOWS: [&str; 4] = ["KMSDRM", "offscreen", "dummy", "evdev"];

self_cell::self_cell!(
    /// A texture, with the creator that it borrows from.
    struct Picture {
        owner: TextureCreator<WindowContext>,
        #[covariant]
        dependent: Texture,
    }
);

pub struct Window {
    picture: Option<(Size, Picture)>,
    canvas: WindowCanvas,
    pump: EventPump,
    /// `None` where SDL has no support for them.
    gamepad_system: Option<GameControllerSubsystem>,
    gamepads: Vec<GameController>,
    size: Size,
    has_vsync: bool,
    waited: Duration,
    spares: Spares,
}

impl Window {
    pub fn open(request: Request) -> io::Result<Self> {
        sdl2::hint::set("SDL_NO_SIGNAL_HANDLERS", "1");
        sdl2::hint::set("SDL_WINDOWS_DPI_SCALING", "1");
        // Buttons go by their places, even on pads that put the letters elsewhere.
        sdl2::hint::set("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0");
        let no_desktop = |cause| io::Error::other(format!("there is no desktop ({cause})"));
        let sdl = sdl2::init().map_err(io::Error::other)?;
        let video = sdl.video().map_err(no_desktop)?;
        let is_users_choice = std::env::var_os("SDL_VIDEODRIVER").is_some();
        if DRIVERS_WITHOUT_WINDOWS.contains(&video.current_video_driver()) && !is_users_choice {
            return Err(no_desktop("neither DISPLAY nor WAYLAND_DISPLAY leads to one".into()));
        }
        // Otherwise holding a key brings up macOS's menu of accents.
        video.text_input().stop();

        let size = request.size.unwrap_or(DEFAULT_SIZE);
        let mut window = video.window(request.title, size.width, size.height);
        window.position_centered().resizable().allow_highdpi();
        if request.fullscreen {
            window.fullscreen_desktop();
        }
        let canvas = window.build().map_err(io::Error::other)?.into_canvas();
        let canvas = if request.vsync { canvas.present_vsync() } else { canvas };
        let canvas = canvas.build().map_err(io::Error::other)?;
        let vsync_flag = sdl2::sys::SDL_RendererFlags::SDL_RENDERER_PRESENTVSYNC as u32;
        Ok(Self {
            picture: None,
            pump: sdl.event_pump().map_err(io::Error::other)?,
            gamepad_system: sdl.game_controller().ok(),
            gamepads: Vec::new(),
            size: size_in_pixels(&canvas)?,
            has_vsync: canvas.info().flags & vsync_flag != 0,
            waited: Duration::ZERO,
            spares: Spares::default(),
            canvas,
        })
    }

    fn toggle_fullscreen(&mut self) {
        let window = self.canvas.window_mut();
        let is_off = window.fullscreen_state() == FullscreenType::Off;
        // A desktop that refuses is no reason to end the game.
        let _ = window.set_fullscreen(if is_off {
            FullscreenType::Desktop
        } else {
            FullscreenType::Off
        });
    }

    fn copy_to_canvas(&mut self, frame: &Frame) -> io::Result<()> {
        let size @ Size { width, height } = Size::of(frame);
        let picture = match self.picture.take() {
            Some((old_size, picture)) if old_size == size => picture,
            _ => Picture::try_new(self.canvas.texture_creator(), |creator| {
                creator.create_texture_streaming(PixelFormatEnum::RGBA32, width, height)
            })
            .map_err(io::Error::other)?,
        };
        let (_, picture) = self.picture.insert((size, picture));
        picture
            .with_dependent_mut(|_, texture| {
                texture.update(None, frame.pixels(), 4 * width as usize)
            })
            .map_err(io::Error::other)?;
        self.canvas.copy(picture.borrow_dependent(), None, None).map_err(io::Error::other)
    }
}

impl Display for Window {
    fn size(&self) -> Size {
        self.size
    }

    /// Asked anew each frame, because the window may be dragged to another screen.
    fn pace(&self) -> Pace {
        let window = self.canvas.window();
        let mode =
            window.display_index().and_then(|it| window.subsystem().current_display_mode(it));
        match mode.map(|mode| mode.refresh_rate) {
            Ok(rate @ 1..) if self.has_vsync => Pace::Refresh(rate as u32),
            _ if self.has_vsync => Pace::Refresh(60),
            _ => Pace::Timer(60),
        }
    }

    fn poll(&mut self, events: &mut Vec<Event>) -> io::Result<()> {
        // The mouse is reported in points, of which a dense screen has fewer than pixels.
        let (width, height) = self.canvas.window().size();
        let pixels_per_point =
            self.size.as_vec2() / Vec2::new(width as f32, height as f32).max(Vec2::ONE);
        while let Some(event) = self.pump.poll_event() {
            match event {
                SdlEvent::KeyDown { scancode: Some(Scancode::F11), repeat: false, .. } => {
                    self.toggle_fullscreen();
                }
                // The graphics card has been reset, and its textures are lost.
                SdlEvent::RenderDeviceReset { .. } => self.picture = None,
                // SDL announces the pads that were there from the start in the same way.
                SdlEvent::ControllerDeviceAdded { which, .. } => {
                    self.gamepads.extend(self.gamepad_system.iter().flat_map(|it| it.open(which)));
                }
                SdlEvent::ControllerDeviceRemoved { which, .. } => {
                    self.gamepads.retain(|gamepad| gamepad.instance_id() != which);
                    events.push(Event::ReleaseAll);
                }
                event => events.extend(events::translate(&event, pixels_per_point)),
            }
        }
        self.size = size_in_pixels(&self.canvas)?;
        Ok(())
    }

    fn lend(&mut self) -> io::Result<Option<Frame<'static>>> {
        self.spares.take(self.size).map(Some)
    }

    fn present(&mut self, frame: Frame<'static>) -> io::Result<()> {
        // SDL asks for this before every frame, even one that covers the window.
        self.canvas.clear();
        self.copy_to_canvas(&frame)?;
        self.spares.keep(frame);
        let start = Instant::now();
        self.canvas.present();
        if self.has_vsync {
            self.waited += start.elapsed();
        }
        Ok(())
    }

    fn take_time_waited(&mut self) -> Duration {
        std::mem::take(&mut self.waited)
    }
}

fn size_in_pixels(canvas: &WindowCanvas) -> io::Result<Size> {
    let (width, height) = canvas.output_size().map_err(io::Error::other)?;
    let [width, height] = [width, height].map(|side| side.clamp(1, Frame::MAX_SIDE));
    Ok(Size { width, height })
}

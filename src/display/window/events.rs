//! What SDL's events mean.

use sdl2::controller::{Axis, Button as SdlButton};
use sdl2::event::{Event as SdlEvent, WindowEvent};
use sdl2::keyboard::Scancode;
use sdl2::mouse::MouseButton as SdlMouseButton;

use crate::glam::Vec2;
use crate::input::{Button, Event, Key, Source};

pub fn translate(event: &SdlEvent, pixels_per_point: Vec2) -> Option<Event> {
    let is_down = matches!(
        event,
        SdlEvent::KeyDown { .. }
            | SdlEvent::MouseButtonDown { .. }
            | SdlEvent::ControllerButtonDown { .. }
    );
    Some(match *event {
        SdlEvent::Quit { .. } => Event::Quit,
        SdlEvent::Window { win_event, .. } => match win_event {
            WindowEvent::FocusLost => Event::ReleaseAll,
            WindowEvent::Minimized | WindowEvent::Hidden => Event::Visible(false),
            WindowEvent::Restored | WindowEvent::Maximized | WindowEvent::Shown => {
                Event::Visible(true)
            }
            _ => return None,
        },
        SdlEvent::KeyDown { scancode, repeat: false, .. } | SdlEvent::KeyUp { scancode, .. } => {
            Event::Switch(Source::Key(key(scancode?)?), is_down)
        }
        SdlEvent::MouseMotion { x, y, .. } => {
            Event::PointerAt(Vec2::new(x as f32, y as f32) * pixels_per_point)
        }
        SdlEvent::MouseButtonDown { mouse_btn, .. } | SdlEvent::MouseButtonUp { mouse_btn, .. } => {
            Event::Click(mouse_button(mouse_btn)?, is_down)
        }
        // Left as it comes, so that it follows the user's choice of scrolling direction.
        SdlEvent::MouseWheel { y, .. } => Event::Wheel(y as f32),
        SdlEvent::ControllerButtonDown { button, .. }
        | SdlEvent::ControllerButtonUp { button, .. } => {
            Event::Switch(Source::Gamepad(gamepad_button(button)?), is_down)
        }
        SdlEvent::ControllerAxisMotion { axis, value, .. } => {
            gamepad_axis(axis, (f32::from(value) / f32::from(i16::MAX)).max(-1.0))
        }
        _ => return None,
    })
}

/// By its place on the keyboard, as on the console.
fn key(scancode: Scancode) -> Option<Key> {
    match scancode {
        Scancode::Return | Scancode::KpEnter => Some(Key::Enter),
        Scancode::LShift | Scancode::RShift => Some(Key::Shift),
        Scancode::LCtrl | Scancode::RCtrl => Some(Key::Control),
        Scancode::LAlt | Scancode::RAlt => Some(Key::Alt),
        // SDL's names for the rest are Cerium's.
        _ => scancode.name().parse().ok(),
    }
}

fn mouse_button(button: SdlMouseButton) -> Option<Button> {
    match button {
        SdlMouseButton::Left => Some(Button::MouseLeft),
        SdlMouseButton::Right => Some(Button::MouseRight),
        SdlMouseButton::Middle => Some(Button::MouseMiddle),
        _ => None,
    }
}

fn gamepad_axis(axis: Axis, value: f32) -> Event {
    match axis {
        Axis::LeftX => Event::Stick { stick: 0, axis: 0, tilt: value },
        Axis::LeftY => Event::Stick { stick: 0, axis: 1, tilt: -value },
        Axis::RightX => Event::Stick { stick: 1, axis: 0, tilt: value },
        Axis::RightY => Event::Stick { stick: 1, axis: 1, tilt: -value },
        Axis::TriggerLeft => Event::Trigger(Button::L2, value),
        Axis::TriggerRight => Event::Trigger(Button::R2, value),
    }
}

fn gamepad_button(button: SdlButton) -> Option<Button> {
    Some(match button {
        SdlButton::A => Button::Cross,
        SdlButton::B => Button::Circle,
        SdlButton::X => Button::Square,
        SdlButton::Y => Button::Triangle,
        SdlButton::DPadUp => Button::Up,
        SdlButton::DPadDown => Button::Down,
        SdlButton::DPadLeft => Button::Left,
        SdlButton::DPadRight => Button::Right,
        SdlButton::LeftShoulder => Button::L1,
        SdlButton::RightShoulder => Button::R1,
        SdlButton::LeftStick => Button::L3,
        SdlButton::RightStick => Button::R3,
        SdlButton::Back => Button::Select,
        SdlButton::Start => Button::Start,
        _ => return None,
    })
}

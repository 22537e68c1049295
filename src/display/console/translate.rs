//! What evdev's codes mean. Gamepads follow the kernel's `Documentation/input/gamepad.rst`.

use std::io;

use evdev::{
    AbsoluteAxisCode as Axis, EventSummary, InputEvent, KeyCode, PropType, RelativeAxisCode,
    SynchronizationCode,
};

use super::layout::Viewport;
use super::touch::Touch;
use crate::glam::Vec2;
use crate::input::{Button, Event, Key, Source};

/// What a touchpad reports when one, two, three or four fingers are on it.
const FINGERS: [KeyCode; 4] = [
    KeyCode::BTN_TOOL_FINGER,
    KeyCode::BTN_TOOL_DOUBLETAP,
    KeyCode::BTN_TOOL_TRIPLETAP,
    KeyCode::BTN_TOOL_QUADTAP,
];

/// The keys that have characters on a US keyboard: each row, and the code that it starts at.
const ROWS: [(KeyCode, &str); 5] = [
    (KeyCode::KEY_1, "1234567890-="),
    (KeyCode::KEY_Q, "qwertyuiop[]"),
    (KeyCode::KEY_A, "asdfghjkl;'`"),
    (KeyCode::KEY_BACKSLASH, "\\zxcvbnm,./"),
    (KeyCode::KEY_SPACE, " "),
];

/// Turns one device's events into the game's.
pub struct Translator {
    /// The least and the greatest value of each absolute axis.
    ranges: Vec<(Axis, [i32; 2])>,
    /// What those axes belong to, unless it is a gamepad.
    touch: Option<Touch>,
}

impl Translator {
    /// `None` unless the device is a keyboard, a pointer or a gamepad.
    pub fn new(device: &evdev::Device, viewport: Viewport) -> io::Result<Option<Self>> {
        let has = |key| device.supported_keys().is_some_and(|keys| keys.contains(key));
        let signs = [KeyCode::KEY_ENTER, KeyCode::BTN_LEFT, KeyCode::BTN_TOUCH, KeyCode::BTN_SOUTH];
        if !signs.into_iter().any(has) {
            return Ok(None);
        }
        let mut axes = Vec::new();
        if device.supported_absolute_axes().is_some() {
            axes.extend(device.get_absinfo()?);
        }
        let ranges = axes.iter().map(|(axis, it)| (*axis, [it.minimum(), it.maximum()])).collect();
        let mut translator = Self { ranges, touch: None };
        if !has(KeyCode::BTN_SOUTH) {
            let along = |wanted| {
                let (_, info) = axes.iter().find(|(axis, _)| *axis == wanted)?;
                translator.fraction(wanted, info.value())
            };
            let place = [Axis::ABS_X, Axis::ABS_Y].map(|axis| along(axis).unwrap_or(0.5));
            let is_touchpad =
                has(KeyCode::BTN_TOOL_FINGER) && !device.properties().contains(PropType::DIRECT);
            translator.touch = Some(Touch::new(is_touchpad, viewport, place.into()));
        }
        Ok(Some(translator))
    }

    pub fn translate(&mut self, event: InputEvent, events: &mut Vec<Event>) {
        match (event.destructure(), &mut self.touch) {
            (EventSummary::Key(_, KeyCode::BTN_TOUCH, value), Some(touch)) => {
                touch.now.is_down = value != 0;
            }
            (EventSummary::Key(_, code, _), Some(touch)) if FINGERS.contains(&code) => {
                touch.now.has_other_fingers = true;
            }
            (EventSummary::Synchronization(_, SynchronizationCode::SYN_REPORT, _), Some(touch)) => {
                touch.end_report(events);
            }
            // A value of 2 is the keyboard's repeat.
            (EventSummary::Key(_, code, value @ (0 | 1)), _) => {
                events.extend(switch(code, value == 1))
            }
            (EventSummary::RelativeAxis(_, axis, value), _) => events.extend(match axis {
                RelativeAxisCode::REL_X => Some(Event::PointerBy(Vec2::X * value as f32)),
                RelativeAxisCode::REL_Y => Some(Event::PointerBy(Vec2::Y * value as f32)),
                RelativeAxisCode::REL_WHEEL => Some(Event::Wheel(value as f32)),
                _ => None,
            }),
            (EventSummary::AbsoluteAxis(_, axis, value), _) => self.move_axis(axis, value, events),
            _ => {}
        }
    }

    fn move_axis(&mut self, axis: Axis, value: i32, events: &mut Vec<Event>) {
        let Some(fraction) = self.fraction(axis, value) else { return };
        match (&mut self.touch, axis) {
            (None, _) => gamepad_axis(axis, fraction, events),
            (Some(touch), Axis::ABS_X) => touch.now.place.x = fraction,
            (Some(touch), Axis::ABS_Y) => touch.now.place.y = fraction,
            _ => {}
        }
    }

    /// How far along its range an axis is, from 0 to 1.
    fn fraction(&self, axis: Axis, value: i32) -> Option<f32> {
        let [least, most] = self.ranges.iter().find(|range| range.0 == axis)?.1.map(|it| it as f32);
        (most > least).then(|| ((value as f32 - least) / (most - least)).clamp(0.0, 1.0))
    }
}

fn gamepad_axis(axis: Axis, fraction: f32, events: &mut Vec<Event>) {
    let button = |button, is_down| Event::Switch(Source::Gamepad(button), is_down);
    let hat = |low, high| [button(low, fraction < 0.25), button(high, fraction > 0.75)];
    let rightward = 2.0 * fraction - 1.0;
    match axis {
        Axis::ABS_X => events.push(Event::Stick { stick: 0, axis: 0, tilt: rightward }),
        Axis::ABS_Y => events.push(Event::Stick { stick: 0, axis: 1, tilt: -rightward }),
        Axis::ABS_RX => events.push(Event::Stick { stick: 1, axis: 0, tilt: rightward }),
        Axis::ABS_RY => events.push(Event::Stick { stick: 1, axis: 1, tilt: -rightward }),
        Axis::ABS_HAT0X => events.extend(hat(Button::Left, Button::Right)),
        Axis::ABS_HAT0Y => events.extend(hat(Button::Up, Button::Down)),
        Axis::ABS_HAT1Y => events.push(Event::Trigger(Button::L1, fraction)),
        Axis::ABS_HAT1X => events.push(Event::Trigger(Button::R1, fraction)),
        // The document names the hats, but the drivers of Sony's and Microsoft's pads use Z.
        Axis::ABS_HAT2Y | Axis::ABS_Z => events.push(Event::Trigger(Button::L2, fraction)),
        Axis::ABS_HAT2X | Axis::ABS_RZ => events.push(Event::Trigger(Button::R2, fraction)),
        _ => {}
    }
}

fn switch(code: KeyCode, is_down: bool) -> Option<Event> {
    let source = key(code).map(Source::Key).or_else(|| gamepad_button(code).map(Source::Gamepad));
    Some(match code {
        KeyCode::BTN_LEFT => Event::Click(Button::MouseLeft, is_down),
        KeyCode::BTN_RIGHT => Event::Click(Button::MouseRight, is_down),
        KeyCode::BTN_MIDDLE => Event::Click(Button::MouseMiddle, is_down),
        _ => Event::Switch(source?, is_down),
    })
}

fn key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::KEY_UP => Key::Up,
        KeyCode::KEY_DOWN => Key::Down,
        KeyCode::KEY_LEFT => Key::Left,
        KeyCode::KEY_RIGHT => Key::Right,
        KeyCode::KEY_ENTER | KeyCode::KEY_KPENTER => Key::Enter,
        KeyCode::KEY_ESC => Key::Escape,
        KeyCode::KEY_TAB => Key::Tab,
        KeyCode::KEY_BACKSPACE => Key::Backspace,
        KeyCode::KEY_PAGEUP => Key::PageUp,
        KeyCode::KEY_PAGEDOWN => Key::PageDown,
        KeyCode::KEY_LEFTSHIFT | KeyCode::KEY_RIGHTSHIFT => Key::Shift,
        KeyCode::KEY_LEFTCTRL | KeyCode::KEY_RIGHTCTRL => Key::Control,
        KeyCode::KEY_LEFTALT | KeyCode::KEY_RIGHTALT => Key::Alt,
        KeyCode::KEY_F11 => Key::Function(11),
        KeyCode::KEY_F12 => Key::Function(12),
        _ if (KeyCode::KEY_F1.0..=KeyCode::KEY_F10.0).contains(&code.0) => {
            Key::Function((code.0 - KeyCode::KEY_F1.0) as u8 + 1)
        }
        _ => Key::Char(
            ROWS.iter()
                .find_map(|(first, row)| row.chars().nth(code.0.checked_sub(first.0)?.into()))?,
        ),
    })
}

fn gamepad_button(code: KeyCode) -> Option<Button> {
    Some(match code {
        KeyCode::BTN_SOUTH => Button::Cross,
        KeyCode::BTN_EAST => Button::Circle,
        KeyCode::BTN_WEST => Button::Square,
        KeyCode::BTN_NORTH => Button::Triangle,
        KeyCode::BTN_DPAD_UP => Button::Up,
        KeyCode::BTN_DPAD_DOWN => Button::Down,
        KeyCode::BTN_DPAD_LEFT => Button::Left,
        KeyCode::BTN_DPAD_RIGHT => Button::Right,
        KeyCode::BTN_TL => Button::L1,
        KeyCode::BTN_TR => Button::R1,
        KeyCode::BTN_TL2 => Button::L2,
        KeyCode::BTN_TR2 => Button::R2,
        KeyCode::BTN_THUMBL => Button::L3,
        KeyCode::BTN_THUMBR => Button::R3,
        KeyCode::BTN_SELECT => Button::Select,
        KeyCode::BTN_START => Button::Start,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use evdev::EventType;

    use super::*;

    #[test]
    fn every_letter_and_digit_has_the_kernels_code() {
        for character in ('a'..='z').chain('0'..='9') {
            let code = format!("KEY_{}", character.to_ascii_uppercase()).parse().unwrap();
            assert_eq!(key(code), Some(Key::Char(character)));
        }
        assert_eq!(key(KeyCode::KEY_SLASH), Some(Key::Char('/')));
        assert_eq!(key(KeyCode::KEY_F10), Some(Key::Function(10)));
        assert_eq!(key(KeyCode::KEY_CAPSLOCK), None);
    }

    #[test]
    fn a_gamepads_axes_become_sticks_and_buttons() {
        let ranges = vec![(Axis::ABS_Y, [0, 255]), (Axis::ABS_HAT0X, [-1, 1])];
        let mut pad = Translator { ranges, touch: None };
        let mut events = Vec::new();
        for (axis, value) in [(Axis::ABS_Y, 0), (Axis::ABS_HAT0X, 1), (Axis::ABS_RX, 9)] {
            pad.translate(InputEvent::new(EventType::ABSOLUTE.0, axis.0, value), &mut events);
        }
        let button = |button, is_down| Event::Switch(Source::Gamepad(button), is_down);
        let up = Event::Stick { stick: 0, axis: 1, tilt: 1.0 };
        assert_eq!(events, [up, button(Button::Left, false), button(Button::Right, true)]);
    }
}

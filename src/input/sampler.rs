//! Gathering the events between two steps into one step's input.

use super::{Button, Control, Controls, Direction, Event, Source};
use crate::glam::Vec2;
use crate::scenegraph::{Buttons, Input, Mouse};

/// A stick at rest is seldom quite in the middle.
const DEAD_ZONE: f32 = 0.15;
/// How far a trigger is pulled to count as pressed.
const TRIGGER_POINT: f32 = 0.25;

/// Something that can be down.
#[derive(Clone, Copy, PartialEq)]
enum Switch {
    Bound(Source),
    /// Apart from its button, since some pads report both and they disagree about when.
    Trigger(Button),
    Mouse(Button),
}

pub struct Sampler {
    controls: Controls,
    down: Vec<Switch>,
    /// What has gone down since the last sample. A tap counts, however short.
    tapped: Vec<Switch>,
    sticks: [Vec2; 2],
    /// `None` until a mouse shows itself.
    pointer: Option<Vec2>,
    motion: Vec2,
    wheel: f32,
}

impl Sampler {
    pub fn new(controls: Controls) -> Self {
        let (down, tapped, sticks) = (Vec::new(), Vec::new(), [Vec2::ZERO; 2]);
        Self { controls, down, tapped, sticks, pointer: None, motion: Vec2::ZERO, wheel: 0.0 }
    }

    /// Takes an event from a display whose frames are `size` pixels. Returns the control that it
    /// pushed, if it pushed one.
    pub fn handle(&mut self, event: Event, size: Vec2) -> Option<Control> {
        match event {
            Event::Switch(source, is_down) => return self.set(Switch::Bound(source), is_down),
            Event::Click(button, is_down) => return self.set(Switch::Mouse(button), is_down),
            Event::Trigger(button, pull) => {
                return self.set(Switch::Trigger(button), pull > TRIGGER_POINT);
            }
            Event::Stick { stick, axis, tilt } => self.sticks[stick][axis] = tilt,
            Event::PointerAt(pixel) => {
                let before = self.pointer.replace(pixel / size);
                self.motion +=
                    before.map_or(Vec2::ZERO, |it| (pixel / size - it) * (size / size.y));
            }
            Event::PointerPut(pixel) => self.pointer = Some(pixel / size),
            Event::PointerBy(pixels) => {
                let moved = self.pointer.unwrap_or(Vec2::splat(0.5)) + pixels / size;
                self.pointer = Some(moved.clamp(Vec2::ZERO, Vec2::ONE));
                self.motion += pixels / size.y;
            }
            Event::Wheel(notches) => self.wheel += notches,
            Event::ReleaseAll => (self.down, self.sticks) = Default::default(),
            Event::Visible(_) | Event::Quit => {}
        }
        None
    }

    /// What is held, the sticks and the mouse. What was pushed is for [`Input::hold`] to say.
    pub fn sample(&mut self) -> Input {
        let switches = self.down.iter().chain(&self.tapped);
        let controls: Vec<Control> = switches.map(|&switch| self.control(switch)).collect();
        self.tapped.clear();
        let is_on = |control| controls.contains(&control);
        let stick = |analogue: Vec2, tilt: fn(Direction) -> Control| {
            let axis = |less, more| f32::from(is_on(tilt(more))) - f32::from(is_on(tilt(less)));
            let keys =
                [axis(Direction::Left, Direction::Right), axis(Direction::Down, Direction::Up)];
            (past_dead_zone(analogue) + Vec2::from(keys)).clamp_length_max(1.0)
        };
        let held = Button::ALL.into_iter().filter(|&button| is_on(button.into()));
        Input {
            held: Buttons::from_iter(held),
            left_stick: stick(self.sticks[0], Control::LeftStick),
            right_stick: stick(self.sticks[1], Control::RightStick),
            mouse: Mouse {
                position: self.pointer.unwrap_or_default().clamp(Vec2::ZERO, Vec2::ONE),
                motion: std::mem::take(&mut self.motion),
                wheel: std::mem::take(&mut self.wheel),
            },
            ..Input::default()
        }
    }

    fn set(&mut self, switch: Switch, is_down: bool) -> Option<Control> {
        if !is_down {
            self.down.retain(|&other| other != switch);
        } else if !self.down.contains(&switch) {
            self.down.push(switch);
            self.tapped.push(switch);
            return Some(self.control(switch));
        }
        None
    }

    fn control(&self, switch: Switch) -> Control {
        match switch {
            Switch::Bound(source) => self.controls.of(source),
            Switch::Trigger(button) => self.controls.of(Source::Gamepad(button)),
            Switch::Mouse(button) => Control::Button(button),
        }
    }
}

/// Grows from zero at the dead zone's edge, so that the slightest tilts are still possible.
fn past_dead_zone(tilt: Vec2) -> Vec2 {
    let length = tilt.length();
    if length <= DEAD_ZONE {
        return Vec2::ZERO;
    }
    tilt / length * (length - DEAD_ZONE) / (1.0 - DEAD_ZONE)
}

#[cfg(test)]
mod tests {
    use super::super::Key;
    use super::*;

    fn after(sampler: &mut Sampler, events: &[Event]) -> Input {
        for &event in events {
            sampler.handle(event, Vec2::new(200.0, 100.0));
        }
        sampler.sample()
    }

    fn key(character: char, is_down: bool) -> Event {
        Event::Switch(Key::Char(character).into(), is_down)
    }

    #[test]
    fn a_tap_between_two_steps_is_held_for_one() {
        let mut sampler = Sampler::new(Controls::default());
        assert!(after(&mut sampler, &[key('x', true), key('x', false)]).held(Button::Cross));
        assert!(!after(&mut sampler, &[]).held(Button::Cross));
    }

    #[test]
    fn a_button_is_held_while_any_of_its_keys_is() {
        let mut sampler = Sampler::new(Controls::default().bind(Key::Char('x'), Button::Circle));
        let both = after(&mut sampler, &[key('x', true), key('z', true)]);
        assert_eq!(both.held, Button::Circle.into());
        assert!(after(&mut sampler, &[key('z', false)]).held(Button::Circle));
        assert!(!after(&mut sampler, &[Event::ReleaseAll]).held(Button::Circle));
    }

    #[test]
    fn sticks_have_a_dead_zone_and_stay_within_the_circle() {
        let mut sampler = Sampler::new(Controls::default());
        let tilted = |tilt| [Event::Stick { stick: 1, axis: 0, tilt }];
        assert_eq!(after(&mut sampler, &tilted(0.1)).right_stick, Vec2::ZERO);
        assert_eq!(after(&mut sampler, &tilted(-1.0)).right_stick, Vec2::NEG_X);
        let diagonal = after(&mut sampler, &[key('w', true), key('d', true)]).left_stick;
        assert!(diagonal.abs_diff_eq(Vec2::splat(0.5f32.sqrt()), 1e-6));
    }

    #[test]
    fn the_mouse_is_measured_in_the_frames_size() {
        let mut sampler = Sampler::new(Controls::default());
        let at = |x, y| Event::PointerAt(Vec2::new(x, y));
        let mouse =
            after(&mut sampler, &[at(50.0, 25.0), at(100.0, 50.0), Event::Wheel(2.0)]).mouse;
        let expected =
            Mouse { position: Vec2::splat(0.5), motion: Vec2::new(0.5, 0.25), wheel: 2.0 };
        assert_eq!(mouse, expected);
        let mouse = after(&mut sampler, &[Event::PointerBy(Vec2::X * 300.0)]).mouse;
        let expected = Mouse { position: Vec2::new(1.0, 0.5), motion: Vec2::X * 3.0, wheel: 0.0 };
        assert_eq!(mouse, expected);
        assert_eq!(after(&mut sampler, &[Event::PointerPut(Vec2::ZERO)]).mouse, Mouse::default());
    }
}

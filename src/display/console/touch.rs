//! Touch screens, tablets and touchpads, as the kernel's `Documentation/input/event-codes.rst` has
//! them.
//!
//! All report where a finger is, one axis at a time, and end each report with `SYN_REPORT`. On a
//! screen or a tablet that is a place in the picture, and a touch is a click. On a touchpad only
//! the finger's movement counts.

use super::layout::Viewport;
use crate::glam::Vec2;
use crate::input::{Button, Event};

pub struct Touch {
    is_touchpad: bool,
    viewport: Viewport,
    /// As the report that is coming in has it.
    pub now: Contact,
    reported: Contact,
}

#[derive(Clone, Copy)]
pub struct Contact {
    /// From (0, 0) at the device's top left corner to (1, 1).
    pub place: Vec2,
    pub is_down: bool,
    /// Whether `place` has come to stand for other fingers than before.
    pub has_other_fingers: bool,
}

impl Touch {
    /// The kernel reports only changes, so `place` is where the last finger was.
    pub fn new(is_touchpad: bool, viewport: Viewport, place: Vec2) -> Self {
        let contact = Contact { place, is_down: false, has_other_fingers: false };
        Self { is_touchpad, viewport, now: contact, reported: contact }
    }

    pub fn end_report(&mut self, events: &mut Vec<Event>) {
        let (now, before) = (self.now, std::mem::replace(&mut self.reported, self.now));
        self.now.has_other_fingers = false;
        let [pixel, earlier] = [now, before].map(|contact| self.viewport.locate(contact.place));
        if self.is_touchpad {
            let is_stroke = now.is_down && before.is_down && !now.has_other_fingers;
            events.extend(is_stroke.then_some(Event::PointerBy(pixel - earlier)));
            return;
        }
        if now.is_down && !before.is_down {
            events.push(Event::PointerPut(pixel));
        } else if pixel != earlier {
            events.push(Event::PointerAt(pixel));
        }
        if now.is_down != before.is_down {
            events.push(Event::Click(Button::MouseLeft, now.is_down));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Size;

    /// What comes of a finger that lands, slides right and lifts, and then lands elsewhere.
    fn two_touches(is_touchpad: bool) -> Vec<Event> {
        let [screen, picture] = [400, 200].map(|width| Size { width, height: 100 });
        let mut touch = Touch::new(is_touchpad, Viewport { screen, picture }, Vec2::splat(0.5));
        let mut events = Vec::new();
        for (x, is_down) in [(0.25, true), (0.5, true), (0.5, false), (0.75, true)] {
            (touch.now.place.x, touch.now.is_down) = (x, is_down);
            touch.end_report(&mut events);
        }
        events
    }

    #[test]
    fn a_touch_screen_clicks_on_the_pixel_under_the_finger() {
        let [left, middle, right] = [0.0, 100.0, 200.0].map(|x| Vec2::new(x, 50.0));
        let [down, up] = [true, false].map(|is_down| Event::Click(Button::MouseLeft, is_down));
        assert_eq!(
            two_touches(false),
            [
                Event::PointerPut(left),
                down,
                Event::PointerAt(middle),
                up,
                Event::PointerPut(right),
                down
            ]
        );
    }

    #[test]
    fn a_touchpad_only_moves_the_pointer() {
        assert_eq!(two_touches(true), [Event::PointerBy(Vec2::X * 100.0)]);
    }
}

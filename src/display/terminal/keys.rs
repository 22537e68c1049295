//! Keys that are held, from a terminal that may only say when they are typed.
//!
//! Most terminals send a key when it goes down, again at each repeat, and never when it goes up.
//! There a key counts as held for a moment after each report. Once a terminal has reported a
//! release, it is trusted to report them all.

use std::time::{Duration, Instant};

use termina::event::{self, KeyCode, KeyEvent, KeyEventKind, ModifierKeyCode, Modifiers};

use crate::input::{Button, Event, Key, Source};

/// Longer than the time between repeats, which is 30 to 90 ms.
const HOLD: Duration = Duration::from_millis(120);

#[derive(Default)]
pub struct Keys {
    reports_releases: bool,
    /// The keys that no report will release, and when each was last typed.
    typed: Vec<(Key, Instant)>,
}

impl Keys {
    pub fn report(&mut self, report: KeyEvent, now: Instant, events: &mut Vec<Event>) {
        let is_down = report.kind != KeyEventKind::Release;
        self.reports_releases |= !is_down;
        let Some(key) = key(report.code) else { return };
        self.typed.retain(|&(other, _)| other != key);
        if !self.reports_releases {
            self.typed.push((key, now));
        }
        events.push(Event::Switch(Source::Key(key), is_down));
    }

    pub fn release_stale(&mut self, now: Instant, events: &mut Vec<Event>) {
        let stale = self.typed.extract_if(.., |&mut (_, typed)| now - typed >= HOLD);
        events.extend(stale.map(|(key, _)| Event::Switch(Source::Key(key), false)));
    }
}

pub fn is_interrupt(report: KeyEvent) -> bool {
    key(report.code) == Some(Key::Char('c')) && report.modifiers.contains(Modifiers::CONTROL)
}

pub fn mouse_action(kind: event::MouseEventKind) -> Option<Event> {
    let button = |button| match button {
        event::MouseButton::Left => Button::MouseLeft,
        event::MouseButton::Right => Button::MouseRight,
        event::MouseButton::Middle => Button::MouseMiddle,
    };
    match kind {
        event::MouseEventKind::Down(which) => Some(Event::Click(button(which), true)),
        event::MouseEventKind::Up(which) => Some(Event::Click(button(which), false)),
        event::MouseEventKind::ScrollUp => Some(Event::Wheel(1.0)),
        event::MouseEventKind::ScrollDown => Some(Event::Wheel(-1.0)),
        _ => None,
    }
}

fn key(code: KeyCode) -> Option<Key> {
    use ModifierKeyCode::{LeftAlt, LeftControl, LeftShift, RightAlt, RightControl, RightShift};
    Some(match code {
        KeyCode::Char(character) => Key::Char(character.to_ascii_lowercase()),
        KeyCode::Function(number) => Key::Function(number),
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Enter => Key::Enter,
        KeyCode::Escape => Key::Escape,
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::Modifier(LeftShift | RightShift) => Key::Shift,
        KeyCode::Modifier(LeftControl | RightControl) => Key::Control,
        KeyCode::Modifier(LeftAlt | RightAlt) => Key::Alt,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const UP: KeyEvent = KeyEvent::new(KeyCode::Up, Modifiers::NONE);

    fn is_released(keys: &mut Keys, now: Instant) -> bool {
        let mut events = Vec::new();
        keys.release_stale(now, &mut events);
        events == [Event::Switch(Source::Key(Key::Up), false)]
    }

    #[test]
    fn a_key_is_held_while_it_repeats() {
        let (mut keys, start) = (Keys::default(), Instant::now());
        keys.report(UP, start, &mut Vec::new());
        keys.report(UP, start + HOLD / 2, &mut Vec::new());
        assert!(!is_released(&mut keys, start + HOLD));
        assert!(is_released(&mut keys, start + 2 * HOLD));
    }

    #[test]
    fn a_terminal_that_reports_releases_is_trusted() {
        let (mut keys, start) = (Keys::default(), Instant::now());
        keys.report(KeyEvent { kind: KeyEventKind::Release, ..UP }, start, &mut Vec::new());
        keys.report(UP, start, &mut Vec::new());
        assert!(!is_released(&mut keys, start + 100 * HOLD));
    }
}

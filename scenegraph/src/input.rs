//! What the player does in one step, as plain data that a recording can hold.

use cerium_rendering::glam::Vec2;

/// The pad and the mouse during one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// The buttons that are down.
    pub held: Buttons,
    /// The buttons that went down in this step.
    pub pushed: Buttons,
    /// The buttons that came up in this step.
    pub released: Buttons,
    /// From -1 to 1 each way, with x to the right and y up.
    pub left_stick: Vec2,
    /// From -1 to 1 each way, with x to the right and y up.
    pub right_stick: Vec2,
    /// All zero where there is no mouse.
    pub mouse: Mouse,
}

/// The mouse. Its buttons are among the [`Button`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mouse {
    /// From (0, 0) at the frame's top left corner to (1, 1) at its bottom right.
    pub position: Vec2,
    /// How far it moved in this step, in heights of the frame, with y down.
    pub motion: Vec2,
    /// How many notches the wheel turned in this step, away from the player.
    pub wheel: f32,
}

impl Input {
    /// Whether `button` is down.
    pub fn held(&self, button: Button) -> bool {
        self.held.contains(button)
    }

    /// Whether `button` went down in this step.
    pub fn pushed(&self, button: Button) -> bool {
        self.pushed.contains(button)
    }

    /// Whether `button` came up in this step.
    pub fn released(&self, button: Button) -> bool {
        self.released.contains(button)
    }

    /// The left stick and the direction buttons together: y is up, and the length is at most 1.
    pub fn direction(&self) -> Vec2 {
        let axis = |less, more| f32::from(self.held(more)) - f32::from(self.held(less));
        let buttons = Vec2::new(axis(Button::Left, Button::Right), axis(Button::Down, Button::Up));
        (self.left_stick + buttons).clamp_length_max(1.0)
    }

    /// Moves on to a step in which just `buttons` are down, and works out what was pushed and
    /// released.
    pub fn hold(&mut self, buttons: impl Into<Buttons>) {
        let (before, now) = (self.held.0, buttons.into().0);
        self.held = Buttons(now);
        self.pushed = Buttons(now & !before);
        self.released = Buttons(before & !now);
    }
}

/// A button of the PlayStation's pad, or of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named as it is marked")]
pub enum Button {
    Up,
    Down,
    Left,
    Right,
    Triangle,
    Circle,
    Cross,
    Square,
    L1,
    R1,
    L2,
    R2,
    L3,
    R3,
    Start,
    Select,
    MouseLeft,
    MouseMiddle,
    MouseRight,
}

impl Button {
    /// Every button.
    pub const ALL: [Self; 19] = {
        use Button::*;
        #[rustfmt::skip]
        let all = [
            Up, Down, Left, Right, Triangle, Circle, Cross, Square, L1, R1, L2, R2, L3, R3,
            Start, Select, MouseLeft, MouseMiddle, MouseRight,
        ];
        all
    };
}

/// A set of buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Buttons(u32);

impl Buttons {
    /// Whether `button` is one of them.
    pub fn contains(self, button: Button) -> bool {
        self.0 & Self::from(button).0 != 0
    }

    /// Puts `button` in the set, or takes it out.
    pub fn set(&mut self, button: Button, is_in: bool) {
        let bit = Self::from(button).0;
        self.0 = if is_in { self.0 | bit } else { self.0 & !bit };
    }
}

impl From<Button> for Buttons {
    fn from(button: Button) -> Self {
        Self(1 << button as u32)
    }
}

impl FromIterator<Button> for Buttons {
    fn from_iter<I: IntoIterator<Item = Button>>(buttons: I) -> Self {
        Self(buttons.into_iter().fold(0, |bits, button| bits | Self::from(button).0))
    }
}

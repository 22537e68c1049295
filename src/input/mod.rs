//! From keys, gamepads and the mouse to the pad that a game reads.
//!
//! A display reports events. Before each fixed step they are sampled, through the [`Controls`],
//! into an [`Input`](crate::scenegraph::Input). A replay is a list of those,
//! so it does not depend on the display, the frame rate or the bindings that it was made with.

mod controls;
mod key;
mod replay;
mod sampler;

pub use controls::{Binding, Control, Controls, Direction, Source};
pub use key::Key;
pub(crate) use replay::Replay;
pub(crate) use sampler::Sampler;

use crate::glam::Vec2;
pub(crate) use crate::scenegraph::Button;

/// Something that the player did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "sdl"), allow(dead_code))]
pub(crate) enum Event {
    /// A key or a gamepad's button went down, or up.
    Switch(Source, bool),
    /// A gamepad's left stick (0) or right stick (1) tilts right (axis 0) or up (1), from -1 to 1.
    Stick { stick: usize, axis: usize, tilt: f32 },
    /// A gamepad's trigger is pulled this far, from 0 to 1.
    Trigger(Button, f32),
    /// A button of the mouse went down, or up.
    Click(Button, bool),
    /// The pointer is here, in the frame's pixels.
    PointerAt(Vec2),
    /// A finger has come down here, without moving from where the last one was.
    #[cfg_attr(not(all(feature = "console", target_os = "linux")), allow(dead_code))]
    PointerPut(Vec2),
    /// A mouse that knows no position moved this far.
    #[cfg_attr(not(all(feature = "console", target_os = "linux")), allow(dead_code))]
    PointerBy(Vec2),
    /// The wheel turned this many notches away from the player.
    Wheel(f32),
    /// Releases may go unreported, because the focus or a device was lost.
    ReleaseAll,
    /// The picture came into sight, or went out of it.
    Visible(bool),
    /// The window was closed.
    Quit,
}

/// What a button or a key is called in options and in replays: its name in Rust, in small letters.
fn name(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

fn named<T: std::fmt::Debug + Copy>(values: &[T], text: &str) -> Option<T> {
    values.iter().copied().find(|&value| name(value) == text)
}

//! Where the game is played: the plane z = 0, seen from the side. The ship flies towards +X.

use std::f32::consts::TAU;

use cerium::prelude::*;

/// From the middle of the screen to its top right corner.
pub const CORNER: Vec3 = Vec3::new(16.5, 9.3, 0.0);

// The collision groups.
pub const SHIP: u32 = 1;
pub const FOES: u32 = 1 << 1;
pub const ORBS: u32 = 1 << 2;
pub const SHOTS: u32 = 1 << 3;
pub const GIFTS: u32 = 1 << 4;

/// A round collider in `group`, whose node is told when it touches one in `watched`.
pub fn body(radius: f32, group: u32, watched: u32) -> Collider {
    Collider::sphere(radius).in_groups(group).watching(watched)
}

/// Whether `position` is on the screen, or within `margin` of it.
pub fn is_within(position: Vec3, margin: f32) -> bool {
    position.x.abs() <= CORNER.x + margin && position.y.abs() <= CORNER.y + margin
}

/// A move that flies straight, and removes the node once it has left the screen.
pub fn fly(velocity: Vec3) -> impl FnMut(&mut Node, &mut Tick) {
    move |node, tick| {
        node.translate(velocity * tick.seconds);
        if !is_within(node.position(), 1.0) {
            tick.remove_self();
        }
    }
}

/// The direction at `angle` radians anticlockwise from +X.
pub fn heading(angle: f32) -> Vec3 {
    // Unlike `f32::sin`, glam gives the same bits on every machine, as a replay needs.
    Vec2::from_angle(angle).extend(0.0)
}

/// The angle of a [`heading`].
pub fn angle_of(direction: Vec3) -> f32 {
    direction.truncate().to_angle()
}

/// Swings from 0 to 1 to -1 and back to 0, as `time` goes through one `period`.
pub fn sway(time: f32, period: f32) -> f32 {
    heading(time / period * TAU).y
}

/// `count` numbers a unit apart, with 0 in their middle.
pub fn spread(count: u32) -> impl Iterator<Item = f32> {
    (0..count).map(move |index| index as f32 - (count - 1) as f32 / 2.0)
}

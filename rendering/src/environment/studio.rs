//! The built-in environment: soft boxes in a grey room, with the camera towards +Z.
//!
//! The room gives every surface some light, and the boxes give metal and gloss something to show.

use glam::{Vec2, Vec3, vec2, vec3};

pub(super) const WIDTH: usize = 256;

struct SoftBox {
    towards: Vec3,
    /// Half of its width and height, at a distance of 1.
    size: Vec2,
    light: Vec3,
}

const SOFT_BOXES: [SoftBox; 5] = [
    // The key, the fill, one overhead, and two strips behind that draw the outline.
    SoftBox { towards: vec3(-0.6, 0.53, 0.6), size: vec2(0.36, 0.3), light: vec3(4.6, 4.5, 4.3) },
    SoftBox {
        towards: vec3(0.84, 0.1, 0.533),
        size: vec2(0.24, 0.46),
        light: vec3(2.0, 2.1, 2.25),
    },
    SoftBox { towards: vec3(0.1, 0.96, -0.26), size: vec2(0.5, 0.24), light: Vec3::splat(2.2) },
    SoftBox { towards: vec3(0.68, 0.2, -0.705), size: vec2(0.1, 0.55), light: Vec3::splat(4.0) },
    SoftBox { towards: vec3(-0.88, 0.05, -0.472), size: vec2(0.1, 0.55), light: Vec3::splat(2.6) },
];

pub(super) fn light(direction: Vec3) -> Vec3 {
    const FLOOR: f32 = 0.4;
    const SKIRTING: f32 = 0.16;
    const WALL: f32 = 0.34;
    const CEILING: f32 = 0.46;
    let floor = SKIRTING + (FLOOR - SKIRTING) * ease(0.0, -0.7, direction.y);
    let wall = WALL + (CEILING - WALL) * ease(0.0, 0.9, direction.y);
    let room = floor + (wall - floor) * ease(-0.12, 0.02, direction.y);
    SOFT_BOXES.iter().map(|soft_box| soft_box.seen(direction)).sum::<Vec3>() + room
}

impl SoftBox {
    fn seen(&self, direction: Vec3) -> Vec3 {
        let ahead = direction.dot(self.towards);
        if ahead < 0.7 {
            return Vec3::ZERO;
        }
        let right = self.towards.cross(Vec3::Y).normalize();
        let place = vec2(direction.dot(right), direction.dot(right.cross(self.towards))) / ahead;
        let outside = (place.abs() - self.size + 0.05).max(Vec2::ZERO).length() - 0.05;
        // Cloth is brightest in front of its lamp.
        self.light
            * (ease(0.04, -0.04, outside) * (1.15 - 0.25 * (place / self.size).length_squared()))
    }
}

/// From 0 to 1 as `value` goes from one end to the other, without a kink.
fn ease(from: f32, to: f32, value: f32) -> f32 {
    let along = ((value - from) / (to - from)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}

//! Full-frame effects: lanterns that wander over a dark 2D scene, and a vignette.
//!
//!     cargo run --release --example light_mask
//!
//! An effect is a shader like a material's. Its `color` is the picture so far, and its `uv` runs
//! from (0, 0) at the frame's top left corner to (1, 1).

use cerium::glam::{Vec2, vec2, vec3};
use cerium::prelude::*;
use cerium::rendering::shader::{Float4, Pixels, Shader, Simd, Vector};
use cerium::rendering::{Material, Program};
use cerium::scenegraph::Shape;

struct Lantern {
    color: [f32; 3],
    /// How far it shines, in heights of the frame.
    radius: f32,
    /// How fast it swings across and down, in radians a second.
    speeds: Vec2,
}

/// Multiplies the picture by the light of the night and of each lantern.
struct LightMask {
    night: [f32; 3],
    lanterns: Vec<Lantern>,
}

impl Shader for LightMask {
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        // Measured from the middle, in one unit both ways, so that circles are round.
        let place = (pixels.uv() - 0.5) * [pixels.aspect_ratio(), 1.0];
        let mut light = pixels.vector(self.night);
        for lantern in &self.lanterns {
            let angles = pixels.vector((lantern.speeds * (pixels.time() + 1.0)).to_array());
            let offset = place - Vector([angles.x().sin() * 0.6, angles.y().sin() * 0.28]);
            let glow = offset.length().smoothstep(lantern.radius, 0.0);
            light += pixels.vector(lantern.color) * (glow * glow);
        }
        (pixels.color().rgb() * light).with_alpha(1.0)
    }
}

/// Darkens the corners.
struct Vignette;

impl Shader for Vignette {
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        let kept = (pixels.uv() - 0.5).length().smoothstep(0.72, 0.3);
        (pixels.color().rgb() * kept).with_alpha(1.0)
    }
}

fn main() -> cerium::Result<()> {
    let mut scene = SceneGraph::new();
    scene.look.background = [70, 66, 62, 255];
    scene.add_camera(Projection::Orthographic { half_height: 6.0, near: -1.0, far: 1.0 });

    // A wall of bricks, which is evenly lit until the effects get to it.
    for (column, row) in (-8..=8).flat_map(|column| (-8..=8).map(move |row| (column, row))) {
        let clay = vec3(0.5, 0.3, 0.22).lerp(vec3(0.8, 0.7, 0.58), scene.random.range(0.0..1.0));
        let material =
            Material { color: clay.extend(1.0).into(), unlit: true, ..Material::default() };
        let brick = scene.add_shape(&Shape::rectangle(vec2(1.7, 0.7), material));
        let stagger = (row & 1) as f32 / 2.0;
        scene[brick].place(vec3((column as f32 + stagger) * 1.8, row as f32 * 0.8, 0.0));
    }

    let lanterns = vec![
        Lantern { color: [1.9, 1.1, 0.4], radius: 0.6, speeds: vec2(-0.4, 0.7) },
        Lantern { color: [0.2, 0.9, 2.4], radius: 0.45, speeds: vec2(0.6, -0.5) },
        Lantern { color: [0.3, 1.7, 0.6], radius: 0.3, speeds: vec2(1.4, 1.0) },
    ];
    let mask = LightMask { night: [0.025, 0.03, 0.07], lanterns };
    scene.look.effects = vec![Program::new(mask, []), Program::new(Vignette, [])];
    cerium::run(scene)
}

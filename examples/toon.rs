//! A material of your own: toon shading, with flat bands of light and an inked outline.
//!
//!     cargo run --release --example toon

use std::f32::consts::{FRAC_PI_2, TAU};

use cerium::glam::vec3;
use cerium::prelude::*;
use cerium::rendering::shader::{Float4, Pixels, Shader, Simd};
use cerium::rendering::{Geometry, Mesh, Program};

/// A shader's parameters are its fields.
struct Toon {
    /// How far the outline reaches in from the silhouette, from 0 to 1.
    ink: f32,
    /// How bright the highlight is.
    gloss: f32,
}

impl Shader for Toon {
    // Each value holds 16 pixels, so there is no `if`: `smoothstep` and `mix` choose instead.
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        let (paint, normal, eye) = (pixels.color().rgb(), pixels.normal(), pixels.towards_camera());
        let mut color = paint * [0.26, 0.22, 0.42];
        // A light's colour is already dimmed by its shadows.
        for light in pixels.lights() {
            let lit = normal.dot(light.towards);
            let bands = lit.smoothstep(0.1, 0.13) * 0.35 + lit.smoothstep(0.55, 0.58) * 0.4;
            let shine = normal.dot((light.towards + eye).normalize()).smoothstep(0.984, 0.988);
            color += (paint * bands + shine * self.gloss) * light.color;
        }
        let outline = normal.dot(eye).smoothstep(self.ink, self.ink - 0.04);
        color.mix([0.02, 0.01, 0.04], outline).with_alpha(1.0)
    }
}

fn main() -> cerium::Result<()> {
    let mut scene = SceneGraph::new();
    scene.look.shadows = true;
    scene.look.antialiasing = Antialiasing::Msaa4;
    scene.add_light(Light::sun(vec3(1.0, 0.95, 0.8), vec3(0.6, -1.0, -0.5)));
    let camera = scene.add_camera(Projection::Perspective { y_fov: 0.55, near: 1.0, far: 100.0 });
    scene[camera].place(vec3(0.0, 11.0, 14.0)).look_at(vec3(0.4, 3.1, 0.0), Vec3::Y);

    let material = |color, toon: Toon| Material {
        color,
        program: Some(Program::new(toon, [])),
        ..Material::default()
    };
    let mint = material([0.45, 0.85, 0.7, 1.0], Toon { ink: 0.0, gloss: 0.0 });
    let floor = scene.add_shape(&Shape::rectangle(Vec2::splat(100.0), mint));
    scene[floor].rotate_x(-FRAC_PI_2);

    let coral = material([1.0, 0.25, 0.12, 1.0], Toon { ink: 0.36, gloss: 0.8 });
    let knot = scene.add_shape(&Shape::new(Mesh::new(trefoil())?, coral));
    scene[knot].place(vec3(0.0, 3.7, 0.0)).on_move(|knot, tick| knot.rotate_y(0.6 * tick.seconds));
    cerium::run(scene)
}

/// A tube along the simplest knot.
fn trefoil() -> Geometry {
    const RINGS: u32 = 240;
    const SIDES: u32 = 32;
    let circle = |turns: f32| Vec2::from_angle(turns * TAU);
    let path = |at: f32| (circle(at) + 2.0 * circle(-2.0 * at)).extend(circle(3.0 * at).y);

    let (mut geometry, mut normals) = (Geometry::default(), Vec::new());
    for (ring, side) in (0..RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let (at, round) = (ring as f32 / RINGS as f32, circle(side as f32 / SIDES as f32));
        let ahead = (path(at + 0.001) - path(at - 0.001)).normalize();
        let across = ahead.cross(Vec3::Z).normalize();
        let normal = across * round.x + ahead.cross(across) * round.y;
        geometry.positions.push((path(at) + 0.6 * normal).into());
        normals.push(normal.into());
        let corner = |along, around| (ring + along) % RINGS * SIDES + (side + around) % SIDES;
        geometry.triangles.push([corner(0, 0), corner(0, 1), corner(1, 1)]);
        geometry.triangles.push([corner(0, 0), corner(1, 1), corner(1, 0)]);
    }
    Geometry { normals: Some(normals), ..geometry }
}

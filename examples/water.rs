//! Drawing into a texture: rippling water that mirrors the Earth, the Moon and the dusk.
//!
//!     cargo run --release --example water
//!
//! Each frame is first drawn small, from as far below the water as the camera is above it. The
//! water's shader then looks up its reflected rays in that picture.

use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;
use std::sync::Arc;

use cerium::glam::{vec2, vec3};
use cerium::prelude::*;
use cerium::rendering::shader::{Float4, Pixels, Shader, Simd, Vector};
use cerium::rendering::{Mipmap, Object, Program, Sampler, Wrap};

/// The size of the mirrored picture, whose bottom edge is the horizon, and its focal length.
const MIRROR: [u32; 2] = [800, 288];
const FOCAL: f32 = 520.0;

/// Each wave's direction, in radians a unit along x and z, and its speed.
const WAVES: [([f32; 3], f32); 5] = [
    ([0.7, 0.0, 2.6], 1.3),
    ([-2.3, 0.0, 3.9], 1.9),
    ([3.7, 0.0, 6.1], 2.3),
    ([-4.9, 0.0, 10.3], 3.1),
    ([9.1, 0.0, -12.7], 3.7),
];

struct Water;

impl Shader for Water {
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        // The mesh stays flat, and only its normal ripples. Far ripples fade, or they would flicker.
        let (position, eye) = (pixels.position(), pixels.towards_camera());
        let steepness = pixels.distance().smoothstep(45.0, 0.0) * 0.014;
        let mut normal = pixels.vector([0.0, 1.0, 0.0]);
        for (direction, speed) in WAVES {
            let slope = (position.dot(direction) + speed * pixels.time()).cos() * steepness;
            normal += pixels.vector(Vec3::from(direction).normalize()) * slope;
        }
        let normal = normal.normalize();
        let facing = normal.dot(eye);
        let ray = normal * (facing * 2.0) - eye;

        let [across, up] = MIRROR.map(|side| FOCAL / side as f32);
        let uv = Vector([ray.x(), ray.y()]) / ray.z() * [-across, up] + [0.5, 1.0];
        let mirrored = pixels.sample(0, uv).rgb();
        // Water is darkest where one looks straight into it.
        mirrored.mix([0.004, 0.02, 0.04], 1.0 - (1.0 - facing).powi(3)).with_alpha(1.0)
    }
}

struct Dusk;

impl Shader for Dusk {
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        let low = 1.0 - pixels.towards_camera().y().abs();
        let sky = pixels.vector([0.005, 0.01, 0.05]).mix([0.2, 0.12, 0.35], low.powi(6));
        sky.mix([1.0, 0.42, 0.16], low.powi(22)).with_alpha(1.0)
    }
}

struct Sea {
    scene: SceneGraph,
    surface: Shape,
    /// Draws the mirrored picture, once the game has started.
    mirror: Option<Renderer>,
}

impl Game for Sea {
    fn scene(&mut self) -> &mut SceneGraph {
        &mut self.scene
    }

    fn start(&mut self, manager: &Rc<TaskManager>) -> cerium::Result<()> {
        self.mirror = Some(Renderer::new(Rc::clone(manager), Default::default())?);
        Ok(())
    }

    // The water is no part of the scene, so it cannot get in the way of its own reflection.
    fn retouch(&mut self, list: &mut DrawList) -> cerium::Result<()> {
        let Some(mirror) = &mut self.mirror else { return Ok(()) };
        let [width, height] = MIRROR.map(|side| side as f32);
        let principal = [width / 2.0 - 0.5, height - 0.5];
        let eye = Vec3::from(list.camera.pose.translation);
        let camera = Camera {
            pose: Affine3A::from_translation(eye.with_y(-eye.y)),
            projection: Projection::Pinhole { focal: [FOCAL; 2], principal, near: 1.0, far: 500.0 },
        };
        let sampler = Sampler { mipmap: Mipmap::Off, wrap: [Wrap::Clamp; 2], ..Sampler::default() };
        let from_below = DrawList { camera, ..list.clone() };
        let picture = Arc::new(mirror.draw_texture(&from_below, MIRROR, sampler)?);

        let (mesh, water) =
            (self.surface.parts()[0].0.clone(), Program::new(Water, [picture.into()]));
        let part = Arc::make_mut(&mut list.parts).add(mesh, Arc::new(painted_by(water)));
        list.push(Object::new(part, Affine3A::from_rotation_x(-FRAC_PI_2)));
        Ok(())
    }
}

fn painted_by(program: Program) -> Material {
    Material { program: Some(program), ..Material::default() }
}

fn main() -> cerium::Result<()> {
    let library = Library::load(concat!(env!("CARGO_MANIFEST_DIR"), "/models/universe.xml"))?;
    let mut scene = SceneGraph::new();
    scene.look.antialiasing = Antialiasing::Msaa4;
    scene.look.ambient = 0.06;
    scene.add_light(Light::sun(vec3(1.1, 0.95, 0.8), vec3(1.0, -0.2, -0.7)));
    let camera = scene.add_camera(Projection::Perspective { y_fov: 0.7, near: 0.5, far: 500.0 });
    scene[camera].place(vec3(0.0, 1.3, 8.0)).look_at(vec3(0.0, 0.4, 0.0), Vec3::Y);

    let dusk = painted_by(Program::new(Dusk, []));
    let sky = scene.add_shape(&Shape::rectangle(vec2(900.0, 400.0), dusk));
    scene[sky].place(vec3(0.0, 0.0, -200.0));
    let earth = scene.spawn(&library, "Earth")?;
    let moon = scene.spawn(&library, "Moon")?;
    scene.add_child(earth, moon)?;
    scene[earth].place(vec3(0.0, 1.35, 0.0));
    scene[earth].on_move(|earth, tick| earth.rotate_y(0.4 * tick.seconds));

    let surface = Shape::rectangle(Vec2::splat(900.0), Material::default());
    cerium::run(Sea { scene, surface, mirror: None })
}

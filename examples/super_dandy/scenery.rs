//! What the game is played in front of: a scrolling sky, a land that rolls by, fog and sunlight.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::ids;
use crate::models::MODELS;

/// The length of a land's model, which joins up with copies of itself.
const STRIP: f32 = 160.0;
/// In the widths of its image, each second.
const SKY_DRIFT: Vec2 = Vec2::new(-0.004, 0.0);

pub struct Scenery {
    sky: Id<'static>,
    land: Id<'static>,
    /// The sky's colour at the horizon, so that the land fades into it.
    fog: [u8; 3],
    sunlight: Vec3,
    skylight: Vec3,
    speed: f32,
}

pub const COAST: Scenery = Scenery {
    sky: ids::SUNSET_SKY,
    land: ids::COAST,
    fog: [0xff, 0xb0, 0x88],
    sunlight: Vec3::new(0.85, 0.64, 0.5),
    skylight: Vec3::new(0.0, 0.12, 0.5),
    speed: 13.0,
};

pub const CITY: Scenery = Scenery {
    sky: ids::NIGHT_SKY,
    land: ids::CITY,
    fog: [0x58, 0x38, 0x90],
    sunlight: Vec3::new(0.42, 0.48, 0.75),
    skylight: Vec3::new(0.0, 0.0, 0.2),
    speed: 16.0,
};

pub const FORTRESS: Scenery = Scenery {
    sky: ids::SPACE_SKY,
    land: ids::FORTRESS,
    fog: [0x1c, 0x50, 0x68],
    sunlight: Vec3::new(0.75, 0.72, 0.7),
    skylight: Vec3::new(0.0, 0.1, 0.25),
    speed: 22.0,
};

impl Scenery {
    /// Empties the scene, and sets this up in it.
    pub fn show(&self, scene: &mut SceneGraph) -> Result<()> {
        for root in scene.roots().collect::<Vec<_>>() {
            scene.remove(root);
        }
        let camera =
            scene.add_camera(Projection::Perspective { y_fov: 0.6, near: 5.0, far: 230.0 });
        scene[camera].place(Vec3::new(0.0, 3.5, 30.0)).look_at(Vec3::ZERO, Vec3::Y);

        scene.look.ambient = 0.12;
        scene.look.fog = Some(Fog { color: self.fog, start: 36.0, end: 215.0 });
        // A low sun leaves the ground dim, for explosions to light up.
        scene.add_light(Light::sun(self.sunlight, Vec3::new(0.45, -0.2, -0.87)));
        scene.add_light(Light::sun(self.skylight, Vec3::NEG_Y));
        let scrolling = |texture| Background::Image { texture, scale: 1.0, velocity: SKY_DRIFT };
        scene.set_background(MODELS.shape(self.sky)?.texture().cloned().map(scrolling));

        let (land, speed) = (scene.add_empty(), self.speed);
        for x in [-STRIP, 0.0, STRIP] {
            let strip = scene.spawn_in(land, &MODELS, self.land)?;
            scene[strip].place(Vec3::X * x);
        }
        scene[land].on_move(move |land, tick| {
            land.translate(Vec3::NEG_X * speed * tick.seconds);
            if land.position().x < -STRIP / 2.0 {
                land.place(land.position() + Vec3::X * STRIP);
            }
        });
        Ok(())
    }
}

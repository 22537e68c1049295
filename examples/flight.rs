//! A flight over a height map. The arrows, or the left stick, bank and climb; circle (Space) is the
//! throttle.
//!
//!     cargo run --release --example flight
//!
//! The map repeats, so four copies of it make an endless land.

use cerium::glam::{EulerRot, IVec2, Vec3Swizzles, ivec2, vec3};
use cerium::prelude::*;
use cerium::rendering::{Geometry, Material, Mesh};
use cerium::scenegraph::Random;

/// The map's side, in cells of `CELL` metres.
const SIDE: i32 = 256;
const CELL: f32 = 12.0;
const MAP_METRES: f32 = SIDE as f32 * CELL;
const HAZE: [u8; 3] = [200, 216, 232];

/// Metres above the sea at each corner of a square grid that repeats for ever.
struct HeightMap(Vec<f32>);

impl HeightMap {
    /// Random hills, with smaller and smaller ones added on top.
    fn new() -> Self {
        let mut random = Random::new(7);
        let mut heights = vec![40.0; (SIDE * SIDE) as usize];
        for spacing in [64, 32, 16, 8, 4, 2] {
            let swing = 2.6 * spacing as f32;
            let knots = Self(heights.iter().map(|_| random.range(-swing..swing)).collect());
            for (height, corner) in heights.iter_mut().zip(grid(SIDE)) {
                *height += knots.between(corner.as_vec2(), spacing);
            }
        }
        Self(heights)
    }

    fn rock_at(&self, corner: IVec2) -> f32 {
        let corner = corner.rem_euclid(IVec2::splat(SIDE));
        self.0[(corner.y * SIDE + corner.x) as usize]
    }

    /// The height of the land, or of the sea over it.
    fn at(&self, corner: IVec2) -> f32 {
        self.rock_at(corner).max(0.0)
    }

    /// A smooth blend of the rock at the four corners around `cell` that are multiples of `spacing`.
    fn between(&self, cell: Vec2, spacing: i32) -> f32 {
        let place = cell / spacing as f32;
        let share = place - place.floor();
        let share = share * share * (3.0 - 2.0 * share);
        let at = |x, y| self.rock_at((place.floor().as_ivec2() + ivec2(x, y)) * spacing);
        let row = |y| at(0, y) + (at(1, y) - at(0, y)) * share.x;
        row(0) + (row(1) - row(0)) * share.y
    }

    fn under(&self, position: Vec3) -> f32 {
        self.between(position.xz() / CELL, 1).max(0.0)
    }

    fn normal(&self, corner: IVec2) -> Vec3 {
        let drop = |step| self.at(corner - step) - self.at(corner + step);
        vec3(drop(IVec2::X), 2.0 * CELL, drop(IVec2::Y)).normalize()
    }

    /// Deep sea under shallows, sand, grass, rock and snow, in linear light.
    fn color(&self, corner: IVec2) -> [f32; 4] {
        let (height, steepness) = (self.rock_at(corner), 1.0 - self.normal(corner).y);
        let layers = [
            (vec3(0.10, 0.42, 0.50), 1.0 + height / 40.0),
            (vec3(0.66, 0.56, 0.33), 0.5 + height / 10.0),
            (vec3(0.09, 0.28, 0.05), height / 14.0 - 0.3),
            (vec3(0.30, 0.25, 0.20), height / 220.0 + 3.0 * steepness - 0.45),
            (Vec3::ONE, (height - 170.0) / 30.0 - 3.0 * steepness),
        ];
        let cover =
            |below: Vec3, (color, share): (Vec3, f32)| below.lerp(color, share.clamp(0.0, 1.0));
        let color = layers.into_iter().fold(vec3(0.03, 0.16, 0.36), cover);
        color.extend(1.0).into()
    }

    /// One whole repeat of the map.
    fn shape(&self) -> cerium::Result<Shape> {
        let position = |it: IVec2| [it.x as f32 * CELL, self.at(it), it.y as f32 * CELL];
        let index = |it: IVec2, x, y| ((it.y + y) * (SIDE + 1) + it.x + x) as u32;
        let halves = |it| {
            let [near, right, far, across] =
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| index(it, x, y));
            [[near, far, right], [right, far, across]]
        };
        let mesh = Mesh::new(Geometry {
            positions: grid(SIDE + 1).map(position).collect(),
            normals: Some(grid(SIDE + 1).map(|it| self.normal(it).into()).collect()),
            colors: Some(grid(SIDE + 1).map(|it| self.color(it)).collect()),
            triangles: grid(SIDE).flat_map(halves).collect(),
            ..Geometry::default()
        })?;
        Ok(Shape::new(mesh, Material::default()))
    }
}

fn grid(side: i32) -> impl Iterator<Item = IVec2> {
    (0..side * side).map(move |index| ivec2(index % side, index / side))
}

/// A paper dart, with its nose to -Z.
fn dart() -> cerium::Result<Shape> {
    let mesh = Mesh::new(Geometry {
        positions: vec![
            [0., 0., -5.],
            [-4., 0.6, 3.],
            [4., 0.6, 3.],
            [0., 0., 2.],
            [0., 2., 3.4],
            [0., 0., -1.],
        ],
        triangles: vec![[0, 1, 3], [0, 3, 2], [5, 3, 4]],
        ..Geometry::default()
    })?;
    Ok(Shape::new(
        mesh,
        Material { color: [0.9, 0.1, 0.04, 1.0], two_sided: true, ..Material::default() },
    ))
}

fn main() -> cerium::Result<()> {
    let map = HeightMap::new();
    let land = map.shape()?;
    let mut scene = SceneGraph::new();
    scene.set_state(map);
    scene.set_background(Background::Color(HAZE));
    scene.look.fog = Some(Fog { color: HAZE, start: 300.0, end: MAP_METRES / 2.0 });
    scene.add_light(Light::sun(vec3(0.95, 0.9, 0.8), vec3(1.0, -1.0, 0.3).normalize()));

    let aircraft = scene.add_shape(&dart()?);
    let (mut heading, mut lean, mut speed) = (0.0, Vec2::ZERO, 80.0);
    scene[aircraft].place(vec3(0.0, 220.0, 0.0)).on_move(move |aircraft, tick| {
        lean = lean.lerp(tick.input.direction() * Vec2::new(0.8, 0.5), 3.0 * tick.seconds);
        speed +=
            (if tick.input.held(Button::Circle) { 220.0 } else { 80.0 } - speed) * tick.seconds;
        heading -= lean.x * tick.seconds;
        aircraft.set_rotation(Quat::from_euler(EulerRot::YXZ, heading, lean.y, -lean.x));
        let ahead = aircraft.position() + aircraft.forward() * speed * tick.seconds;
        let floor = tick.state::<HeightMap>().under(ahead) + 12.0;
        aircraft.set_position(ahead.with_y(ahead.y.clamp(floor, 600.0)));
    });

    // Four copies cover all that the fog leaves in sight. Each leaps to stay near the aircraft.
    for quarter in grid(2) {
        let tile = scene.add_shape(&land);
        scene[tile].on_late_update(move |tile, tick| {
            let nearest = (tick.scene[aircraft].position().xz() / MAP_METRES).round();
            let corner = (nearest - quarter.as_vec2()) * MAP_METRES;
            tile.place(vec3(corner.x, 0.0, corner.y));
        });
    }

    let camera =
        scene.add_camera(Projection::Perspective { y_fov: 0.9, near: 1.0, far: MAP_METRES / 2.0 });
    scene[camera].on_late_update(move |camera, tick| {
        let aircraft = &tick.scene[aircraft];
        let behind = aircraft.position() - aircraft.forward() * 26.0 + Vec3::Y * 9.0;
        let floor = tick.state::<HeightMap>().under(behind) + 4.0;
        camera.set_position(behind.with_y(behind.y.max(floor)));
        camera.look_at(aircraft.position() + Vec3::Y * 4.0, Vec3::Y);
    });

    let shadow = Some([0, 0, 0, 160]);
    let altimeter = scene.add_text(Text { anchor: Anchor::TopRight, shadow, ..Text::new("") });
    scene[altimeter].place(vec3(-20.0, 16.0, 0.0)).on_late_update(move |altimeter, tick| {
        altimeter.set_text(format!("{:.0} m", tick.scene[aircraft].position().y));
    });
    cerium::run(scene)
}

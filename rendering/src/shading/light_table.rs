//! A frame's lights, and the rest of what shading reads, as plain data in main memory.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::{
    DrawList, Fog, Light, LightKind, Shading, environment::Prefiltered, pipeline::ShadowMaps,
    simd::*,
};

/// With no more lights than this, culling them would cost more than it saves.
const FEW_LIGHTS: usize = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct LightRecord {
    pub color: [f32; 3],
    /// Whether it has a position.
    pub(super) local: u32,
    /// Against the direction that it shines in.
    pub(super) towards: [f32; 3],
    pub(super) per_range_squared: f32,
    /// Relative to the eye.
    pub(super) position: [f32; 3],
    /// A spot's brightness is the square of the cosine off its axis, scaled and offset by these.
    pub(super) cone: [f32; 2],
    /// The first of its shadow maps, and the one after its last.
    pub(super) shadow_maps: [u32; 2],
    padding: u32,
}

impl LightRecord {
    fn new(light: &Light, eye: Vec3, shadow_maps: [u32; 2]) -> Self {
        // A light that is culled adds nothing, and so must one that is multiplied by zero.
        let color = if light.color.is_finite() { light.color.into() } else { [0.0; 3] };
        let everywhere = Self { color, cone: [0.0, 1.0], shadow_maps, ..Self::zeroed() };
        let towards = |direction: Vec3| (-direction).normalize_or_zero().into();
        let point = |position: Vec3, range: f32| Self {
            local: 1,
            position: (position - eye).into(),
            per_range_squared: 1.0 / (range * range),
            ..everywhere
        };
        match light.kind {
            LightKind::Directional { direction } => {
                Self { towards: towards(direction), ..everywhere }
            }
            LightKind::Point { position, range } => point(position, range),
            LightKind::Spot { position, direction, range, inner_angle, outer_angle } => {
                let (inner, outer) = (libm::cosf(inner_angle), libm::cosf(outer_angle));
                let scale = 1.0 / (inner - outer).max(0.001);
                Self {
                    towards: towards(direction),
                    cone: [scale, -outer * scale],
                    ..point(position, range)
                }
            }
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn has_shadows(&self) -> bool {
        self.shadow_maps[0] < self.shadow_maps[1]
    }

    /// From some positions to its own.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn offset_from<S: Simd>(&self, simd: S, positions: &[Floats; 3]) -> Triple<S> {
        each!(axis in [0, 1, 2] => self.position[axis] - positions[axis].load(simd))
    }
}

/// What 16 lights reach: x, y and z of their centres, and one over their radii squared.
pub(super) type Spheres = [Floats; 4];

pub(crate) struct Lighting {
    pub(super) records: Vec<LightRecord>,
    /// Empty if there are only a few lights.
    pub(super) spheres: Vec<Spheres>,
    pub(super) shadow_maps: ShadowMaps,
    /// Under PBR shading only.
    pub(super) environment: Option<Arc<Prefiltered>>,
    /// The cosine and the sine of the angle that the environment is turned by.
    pub(super) heading: [f32; 2],
    /// Lambert's even light, or what the environment's is multiplied by.
    pub ambient: f32,
    pub(super) exposure: f32,
    pub background: [u8; 4],
    pub(super) fog: Option<Fog>,
    pub time: f32,
    /// Whether every light is white, so that one channel does for three.
    pub(super) white: bool,
    /// Whether light depends on where a surface is, and not only on its normal.
    pub(super) positional: bool,
}

impl Lighting {
    pub fn new(list: &DrawList, shadow_maps: ShadowMaps) -> Self {
        let (eye, look) = (list.camera.pose.translation.into(), &list.look);
        let record = |(index, light)| LightRecord::new(light, eye, shadow_maps.of_light(index));
        let mut records: Vec<_> = list.lights.iter().enumerate().map(record).collect();
        if records.is_empty() {
            // A black light saves the shader a special case.
            records.push(LightRecord::zeroed());
        }
        let culled = if records.len() > FEW_LIGHTS { &records[..] } else { &[] };
        let pbr = look.shading == Shading::Pbr;
        let mut heading = Vec2::X;
        if pbr && look.environment.follows_camera() {
            let right = list.camera.axes()[0];
            heading = Vec2::new(right.x, right.z).normalize_or(heading);
        }
        Self {
            spheres: culled.chunks(LANES).map(spheres).collect(),
            environment: pbr.then(|| look.environment.prefiltered()),
            heading: heading.into(),
            ambient: if pbr { look.environment.intensity } else { look.ambient },
            exposure: look.exposure,
            // Premultiplied, no channel can exceed alpha.
            background: look.background.map(|level| level.min(look.background[3])),
            fog: look.fog,
            time: list.time,
            white: records.iter().all(|&LightRecord { color: [r, g, b], .. }| r == g && g == b),
            positional: !shadow_maps.is_empty() || records.iter().any(|light| light.local != 0),
            records,
            shadow_maps,
        }
    }
}

fn spheres(lights: &[LightRecord]) -> Spheres {
    let mut spheres = Spheres::default();
    for (lane, light) in lights.iter().enumerate() {
        let [x, y, z] = light.position;
        for (line, value) in spheres.iter_mut().zip([x, y, z, light.per_range_squared]) {
            line.0[lane] = value;
        }
    }
    spheres
}

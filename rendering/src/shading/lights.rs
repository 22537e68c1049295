//! Diffuse light, from a table that is streamed through the local store.

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};
use glam::Vec3;

use super::{Fragment, MAX_FRAGMENTS, Varyings, color::saturate};
use crate::{
    DrawList, Light, LightKind,
    pipeline::{LANE_COLUMNS, LANE_ROWS, STEP_WIDTH, TaskResult, View},
    simd::*,
};

const LIGHTS_PER_TRANSFER: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct LightRecord {
    color: [f32; 3],
    /// Whether it has a position.
    local: u32,
    /// Against the direction that it shines in.
    towards: [f32; 3],
    per_range_squared: f32,
    /// Relative to the eye.
    position: [f32; 3],
    /// A spot's brightness is the square of the cosine off its axis, scaled and offset by these.
    cone: [f32; 2],
    padding: [f32; 3],
}

impl LightRecord {
    fn new(light: &Light, eye: Vec3) -> Self {
        let everywhere = Self { color: light.color.into(), cone: [0.0, 1.0], ..Self::zeroed() };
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

    /// The cosine of the angle of incidence times the normal's length, after any fading.
    #[inline(always)]
    fn incidence<S: Simd>(
        &self,
        normal: [f32x16<S>; 3],
        position: Option<[f32x16<S>; 3]>,
    ) -> f32x16<S> {
        let axis = each!(axis in [0, 1, 2] => f32x16::splat(normal[0].simd, self.towards[axis]));
        let Some(position) = position.filter(|_| self.local != 0) else {
            return at_least(dot(normal, axis), 0.0);
        };
        let offset = each!(axis in [0, 1, 2] => self.position[axis] - position[axis]);
        let squared = dot(offset, offset);
        let per_distance = 1.0 / squared.sqrt();
        let reach = squared * self.per_range_squared;
        let cone = saturate((dot(offset, axis) * per_distance).fma(self.cone[0], self.cone[1]));
        let fade = saturate(1.0 - reach * reach) * (cone * cone) * (per_distance * per_distance);
        at_least(dot(normal, offset) * per_distance * fade, 0.0)
    }
}

/// `1 / √x` to 0.09%, which no 8-bit level shows. Unlike the approximate instructions it is the same
/// everywhere, and unlike the exact ones it does not queue for the divider.
#[inline(always)]
fn inverse_root<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Halving the exponent's bits makes a guess; a Newton step, with its error centred, refines it.
    let guess: f32x16<S> = (0x5f37_5a86 - (x.to_bits() >> 1)).bitcast();
    (x * guess).fma(guess * -0.500_44, 1.501_31) * guess
}

/// A frame's lights in main memory.
pub(crate) struct LightTable {
    records: Vec<LightRecord>,
    traits: Traits,
}

#[derive(Clone, Copy)]
struct Traits {
    ambient: f32,
    /// Whether every light is white, so that one channel does for three.
    white: bool,
    any_local: bool,
}

/// A [`LightTable`] as a task takes it.
#[derive(Clone, Copy)]
pub(crate) struct Lighting<'a> {
    records: Ea<'a, [LightRecord]>,
    traits: Traits,
}

impl LightTable {
    pub fn new(list: &DrawList) -> Self {
        let eye = list.camera.pose.translation.into();
        let mut records: Vec<_> =
            list.lights.iter().map(|light| LightRecord::new(light, eye)).collect();
        if records.is_empty() {
            // A black light saves the shader a special case.
            records.push(LightRecord::zeroed());
        }
        let traits = Traits {
            ambient: list.look.ambient,
            white: records.iter().all(|&LightRecord { color: [r, g, b], .. }| r == g && g == b),
            any_local: records.iter().any(|light| light.local != 0),
        };
        Self { records, traits }
    }

    pub fn address(&self) -> Lighting<'_> {
        Lighting { records: Ea::new(&self.records), traits: self.traits }
    }
}

pub(super) struct Lights<'a> {
    lighting: Lighting<'a>,
    view: &'a View,
    /// The frame's pixel at the top left of the region.
    pub origin: [usize; 2],
    inbox: Inbox<'a, LightRecord>,
    /// The light on each fragment: red, green and blue, or only the first if it is white.
    pub sums: &'a mut [[Floats; 3]; MAX_FRAGMENTS],
}

impl<'a> Lights<'a> {
    pub fn new(spe: &'a Spe, view: &'a View, lighting: Lighting<'a>) -> TaskResult<Self> {
        let (inbox, sums) = (spe.inbox(LIGHTS_PER_TRANSFER)?, spe.alloc_one()?);
        Ok(Self { lighting, view, origin: [0; 2], inbox, sums })
    }

    pub fn are_white(&self) -> bool {
        self.lighting.traits.white
    }

    pub fn need_depth(&self) -> bool {
        self.lighting.traits.any_local
    }

    /// Sets the sums to the ambient and diffuse light on each fragment.
    #[simd]
    pub fn gather<S: Simd>(&mut self, simd: S, fragments: &[Fragment], varyings: &Varyings) {
        match (self.are_white(), self.need_depth()) {
            (true, false) => self.sum::<S, 1>(simd, fragments, varyings, false),
            (_, local) => self.sum::<S, 3>(simd, fragments, varyings, local),
        }
    }

    #[inline(always)]
    fn sum<S: Simd, const CHANNELS: usize>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
        local: bool,
    ) {
        let ambient = f32x16::splat(simd, self.lighting.traits.ambient);
        for (round, transfer) in self.lighting.records.chunks(LIGHTS_PER_TRANSFER).enumerate() {
            let lights = self.inbox.get(transfer);
            for (fragment, sums) in fragments.iter().zip(&mut *self.sums) {
                let varying = varyings.of(fragment);
                let normal = each!(axis in [0, 1, 2] => varying.normal[axis].load(simd));
                let mut position = None;
                if local {
                    let left = self.origin[0] + usize::from(fragment.step) * STEP_WIDTH;
                    let pixel = [
                        LANE_COLUMNS.load(simd) + left as f32,
                        LANE_ROWS.load(simd) + self.origin[1] as f32,
                    ];
                    position = Some(self.view.unproject(pixel, varying.depth.load(simd)));
                }
                let mut direct = [f32x16::splat(simd, 0.0); CHANNELS];
                for light in lights {
                    let incidence = light.incidence(normal, position);
                    for (direct, color) in direct.iter_mut().zip(light.color) {
                        *direct = incidence.fma(color, *direct);
                    }
                }
                let per_length = inverse_root(at_most(dot(normal, normal), f32::MAX));
                for (sum, direct) in sums.iter_mut().zip(direct) {
                    let before = if round == 0 { ambient } else { sum.load(simd) };
                    sum.store(direct.fma(per_length, before));
                }
            }
        }
    }
}

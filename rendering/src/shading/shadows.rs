//! Looking points up in shadow maps.
//!
//! Each point compares 4×4 texels, weighted by a tent, which softens an edge over three. A texel
//! is compared with the depth that the point's own plane has there, so a slope does not shadow
//! itself. What bias remains is measured in texels, and so suits a scene of any scale.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};
use glam::Vec3;

use super::{FLOAT_FRAGMENTS, Fragment, Varyings};
use crate::{
    pipeline::{Form, ShadowMaps, TaskResult, View},
    simd::*,
};

/// How far a point is lifted along its normal, and then towards the light, in texels.
const NORMAL_BIAS: f32 = 1.0;
const DEPTH_BIAS: f32 = 0.75;
/// The rounding of a depth, relative to it.
const ROUNDING: f32 = 4e-6;
/// The rounding of the corners of a triangle as large as the scene, relative to its depth range.
const CORNER_ROUNDING: f32 = 2e-7;
/// A plane that is closer to edge-on than this cosine is taken to be this steep.
const GRAZING: f32 = 0.1;

/// How a shadow map sees the world.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct ShadowRecord {
    /// X, Y, W and D of positions relative to the frame's eye.
    forms: [[f32; 4]; 4],
    /// The unit vectors along its rows and its columns.
    axes: [[f32; 3]; 2],
    /// The light's ray to a position is that times `spread`, plus this.
    ray: [f32; 3],
    spread: f32,
    /// Where W is 1: a texel's width, and the change of depth over that distance along a ray.
    texel_width: f32,
    texel_depth: f32,
    side: u32,
    padding: [u32; 3],
}

impl ShadowRecord {
    /// The texels at a map's edge that no lookup is centred on.
    pub const MARGIN: u32 = 4;
    /// Likewise before its far plane, which the steepest lookup must not reach.
    pub const FAR_MARGIN: f32 = 3.0 / GRAZING;

    pub fn new(map: &View, eye: Vec3) -> Self {
        let from_light = eye - map.eye;
        let mut forms = [Form::X, Form::Y, Form::W, Form::D].map(|form| {
            let [a, b, c, constant] = map.forms.coefficients(form);
            [a, b, c, constant + Vec3::new(a, b, c).as_dvec3().dot(from_light.as_dvec3()) as f32]
        });
        forms[Form::D as usize][3] += CORNER_ROUNDING;
        let ([right, down, forward], [near, far]) = (map.steps, map.projection.depth_range());
        let texel_width = right.as_dvec3().length() as f32;
        let (ray, spread, texel_depth) = if map.projection.is_orthographic() {
            (forward, 0.0, texel_width / (far - near))
        } else {
            (from_light, 1.0, texel_width)
        };
        Self {
            forms,
            axes: [right, down].map(|axis| (axis / texel_width).into()),
            ray: ray.into(),
            spread,
            texel_width,
            texel_depth,
            side: map.raster.size[0],
            padding: [0; 3],
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn holds<S: Simd>(&self, position: Triple<S>) -> mask32x16<S> {
        let [x, y, w, d] =
            each!(form in [Form::X, Form::Y, Form::W, Form::D] => self.at(form, position));
        let limit = w * (self.side / 2 - Self::MARGIN) as f32;
        x.abs().simd_lt(limit)
            & y.abs().simd_lt(limit)
            & d.simd_gt(self.texel_depth * Self::FAR_MARGIN)
    }

    #[cfg_attr(optimized, inline(always))]
    fn at<S: Simd>(&self, form: Form, [x, y, z]: Triple<S>) -> f32x16<S> {
        let [a, b, c, constant] = self.forms[form as usize];
        x.fma(a, y.fma(b, z.fma(c, constant)))
    }
}

/// Where 16 points fall on a map.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Lookup {
    /// The top left of each point's 4×4 texels, and how far past the second the point lies.
    first: Words,
    past: [Floats; 2],
    /// The depth of the point's own plane at that texel, and its change across and down.
    depth: Floats,
    slopes: [Floats; 2],
}

/// The least that a DMA list moves.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Quad([u32; 4]);

/// The points of up to [`FLOAT_FRAGMENTS`] fragments.
pub(super) struct Receivers<'r> {
    pub positions: &'r [[Floats; 3]],
    pub fragments: &'r [Fragment],
    pub varyings: &'r Varyings<'r>,
    /// The lanes that are still to be looked up.
    pub wanted: [u16; FLOAT_FRAGMENTS],
}

pub(super) struct Shadows<'a> {
    spe: &'a Spe,
    maps: Ea<'a, ShadowMaps>,
    inbox: Inbox<'a, ShadowRecord>,
    lookups: &'a mut [Lookup; FLOAT_FRAGMENTS],
    /// Under the cell model, the aligned quads around each lane's four rows of texels.
    staging: &'a mut [Quad; 8 * LANES],
}

impl<'a> Shadows<'a> {
    pub fn new(spe: &'a Spe, maps: Ea<'a, ShadowMaps>) -> TaskResult<Self> {
        let (inbox, lookups, staging) = (spe.inbox(1)?, spe.alloc_one()?, spe.alloc_one()?);
        Ok(Self { spe, maps, inbox, lookups, staging })
    }

    /// Sets each wanted lane of `lit` that one of `maps` holds, by the first that does.
    #[simd]
    pub fn look_up<S: Simd>(
        &mut self,
        simd: S,
        maps: Range<usize>,
        receivers: Receivers,
        lit: &mut [Floats],
    ) {
        let Receivers { positions, fragments, varyings, mut wanted } = receivers;
        for index in maps {
            let map = self.inbox.get_one(self.maps.field(ShadowMaps::records).at(index));
            let texels = self.maps.field(|maps| &maps.maps[..]).at(index).field(|map| map.texels());
            // Two loops, so that one's divisions do not hold up the other's loads.
            let mut held = [0; FLOAT_FRAGMENTS];
            for at in nonzero(simd, &wanted) {
                let position = load_triple(simd, &positions[at]);
                let lanes = map.holds(position) & mask32x16::from_bitmask(simd, wanted[at].into());
                held[at] = lanes.to_bitmask() as u16;
                if held[at] != 0 {
                    let normal = load_triple(simd, &varyings.of(&fragments[at]).normal);
                    self.lookups[at].set(map, position, normal, lanes);
                }
            }
            for at in nonzero(simd, &held) {
                let lookup = &self.lookups[at];
                let rows =
                    fetch(simd, self.spe, texels, &lookup.first, map.side as u16, self.staging);
                lit[at]
                    .update(mask32x16::from_bitmask(simd, held[at].into()), lookup.compare(rows));
            }
            wanted.iter_mut().zip(held).for_each(|(wanted, held)| *wanted &= !held);
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn nonzero<S: Simd>(
    simd: S,
    lanes: &[u16; FLOAT_FRAGMENTS],
) -> impl Iterator<Item = usize> + use<S> {
    set_bits(fearless_simd::u16x16::load_array_ref(simd, lanes).simd_ne(0).to_bitmask())
}

impl Lookup {
    #[cfg_attr(optimized, inline(always))]
    fn set<S: Simd>(
        &mut self,
        map: &ShadowRecord,
        position: Triple<S>,
        normal: Triple<S>,
        lanes: mask32x16<S>,
    ) {
        let (simd, side) = (lanes.token(), map.side as f32);
        let normal = times(normal, per_length(normal));
        let lift = map.at(Form::W, position) * (map.texel_width * NORMAL_BIAS);
        let position = each!(i in [0, 1, 2] => normal[i].fma(lift, position[i]));
        let w = map.at(Form::W, position);
        let per_w = 1.0 / w;
        let ray = each!(i in [0, 1, 2] => position[i].fma(map.spread, map.ray[i]));
        let tilt = map.texel_depth / at_most(dot(normal, ray), w * -GRAZING);
        let mut depth =
            map.at(Form::D, position).fma(1.0 + ROUNDING, map.texel_depth * DEPTH_BIAS) * per_w;
        let [left, top] = each!((axis, form) in [(0, Form::X), (1, Form::Y)] => {
            let place = map.at(form, position).fma(per_w, side / 2.0 - 1.5);
            let first = at_most(at_least(place, 0.0), side - 4.0).floor();
            let past = saturate(place - first);
            let slope = dot(normal, splat_triple(simd, map.axes[axis])) * tilt;
            depth = (-1.0 - past).fma(slope, depth);
            self.past[axis].store(past);
            self.slopes[axis].store(slope);
            first
        });
        self.depth.store(depth);
        let first: i32x16<S> = top.fma(side, left).to_int();
        self.first.store(lanes.select(first.bitcast(), u32x16::splat(simd, 0)));
    }

    /// The weight of the texels that hold nothing nearer than the point's plane.
    #[cfg_attr(optimized, inline(always))]
    fn compare<S: Simd>(&self, rows: [[u32x16<S>; 4]; 4]) -> f32x16<S> {
        let simd = rows[0][0].simd;
        let [across, down] = each!(axis in [0, 1] => {
            let past = self.past[axis].load(simd);
            [1.0 - past, 2.0 - past, past + 1.0, past]
        });
        let [per_column, per_row] = each!(axis in [0, 1] => self.slopes[axis].load(simd));
        let zero = f32x16::splat(simd, 0.0);
        let [a, b, c, d] = each!(row in [0, 1, 2, 3] => {
            let own = per_row.fma(row as f32, self.depth.load(simd));
            let [a, b, c, d] = each!(i in [0, 1, 2, 3] => {
                let held: f32x16<S> = rows[row][i].bitcast();
                held.simd_le(per_column.fma(i as f32, own)).select(across[i], zero)
            });
            ((a + b) + (c + d)) * down[row]
        });
        ((a + b) + (c + d)) * (1.0 / 16.0)
    }
}

/// The 4×4 texels from each lane's place on.
#[cfg_attr(optimized, inline(always))]
fn fetch<S: Simd>(
    simd: S,
    spe: &Spe,
    texels: Ea<[u32]>,
    places: &Words,
    side: u16,
    staging: &mut [Quad],
) -> [[u32x16<S>; 4]; 4] {
    let staged;
    let (words, places, stride) = match spe.borrow(texels) {
        Some(words) => (words, places, side),
        None => {
            staged = stage(spe, texels, places, side.into(), staging);
            (bytemuck::cast_slice(staging), &staged, 8)
        }
    };
    load_quads(simd, words, places, stride)
}

/// Returns the places in `staging`, whose rows are two quads long.
#[inline(never)]
fn stage(spe: &Spe, texels: Ea<[u32]>, places: &Words, side: u32, staging: &mut [Quad]) -> Words {
    let rows = places.0.iter().flat_map(|&place| (0..4).map(move |row| place + row * side));
    let quads = rows.flat_map(|place| [place / 4, place.div_ceil(4)]).map(|quad| quad as usize);
    spe.gather::<Quad>(texels.field(bytemuck::cast_slice), staging.iter_mut().zip(quads));
    Words(std::array::from_fn(|lane| 32 * lane as u32 + places.0[lane] % 4))
}

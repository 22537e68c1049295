//! Looking points up in shadow maps.
//!
//! Each point compares 4×4 texels, weighted by a tent, which softens an edge over three. A texel
//! is compared with the depth that the point's own plane has there, so a slope does not shadow
//! itself. What bias remains is measured in texels, and so suits a scene of any scale.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};
use glam::Vec3;

use crate::{
    pipeline::{Form, ShadowMaps, TaskResult, View},
    simd::*,
};

/// How far a point is lifted along its normal, and then towards the light, in texels.
const NORMAL_BIAS: f32 = 1.0;
const DEPTH_BIAS: f32 = 0.75;
/// The rounding of a depth, relative to it.
const ROUNDING: f32 = 4e-6;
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

    pub fn new(map: &View, eye: Vec3) -> Self {
        let from_light = eye - map.eye;
        let forms = [Form::X, Form::Y, Form::W, Form::D].map(|form| {
            let [a, b, c, constant] = map.forms.coefficients(form);
            [a, b, c, constant + Vec3::new(a, b, c).as_dvec3().dot(from_light.as_dvec3()) as f32]
        });
        let ([right, down, forward], [near, far]) = (map.steps, map.projection.range());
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

    #[inline(always)]
    fn at<S: Simd>(&self, form: Form, [x, y, z]: Triple<S>) -> f32x16<S> {
        let [a, b, c, constant] = self.forms[form as usize];
        x.fma(a, y.fma(b, z.fma(c, constant)))
    }
}

/// The least that a DMA list moves.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Quad([u32; 4]);

pub(super) struct Shadows<'a> {
    spe: &'a Spe,
    maps: Ea<'a, ShadowMaps>,
    inbox: Inbox<'a, ShadowRecord>,
    /// Under the cell model, the aligned quads around each lane's four texels of one row.
    staging: &'a mut [Quad; 2 * LANES],
}

impl<'a> Shadows<'a> {
    pub fn new(spe: &'a Spe, maps: Ea<'a, ShadowMaps>) -> TaskResult<Self> {
        Ok(Self { spe, maps, inbox: spe.inbox(1)?, staging: spe.alloc_one()? })
    }

    /// How much of a light reaches some lanes, by the first of its `maps` that holds each.
    #[simd]
    pub fn lit<S: Simd>(
        &mut self,
        simd: S,
        maps: Range<usize>,
        position: &[Floats; 3],
        normal: &[Floats; 3],
        mut lanes: mask32x16<S>,
    ) -> f32x16<S> {
        let (position, normal) = (load_triple(simd, position), load_triple(simd, normal));
        let normal = times(normal, per_length(normal));
        let mut lit = f32x16::splat(simd, 1.0);
        for index in maps {
            let map = *self.inbox.get_one(self.maps.field(ShadowMaps::records).at(index));
            let [x, y, w] = each!(form in [Form::X, Form::Y, Form::W] => map.at(form, position));
            let limit = w * (map.side / 2 - ShadowRecord::MARGIN) as f32;
            let inside = lanes & x.abs().simd_lt(limit) & y.abs().simd_lt(limit);
            if inside.any_true() {
                let lift = w * (map.texel_width * NORMAL_BIAS);
                let lifted = each!(i in [0, 1, 2] => normal[i].fma(lift, position[i]));
                lit = inside.select(self.filter(&map, index, lifted, normal, inside), lit);
                lanes &= !inside;
                if !lanes.any_true() {
                    break;
                }
            }
        }
        lit
    }

    #[inline(always)]
    fn filter<S: Simd>(
        &mut self,
        map: &ShadowRecord,
        index: usize,
        position: Triple<S>,
        normal: Triple<S>,
        lanes: mask32x16<S>,
    ) -> f32x16<S> {
        let (simd, side) = (lanes.token(), map.side as f32);
        let w = map.at(Form::W, position);
        let per_w = 1.0 / w;
        let ray = each!(i in [0, 1, 2] => position[i].fma(map.spread, map.ray[i]));
        let tilt = map.texel_depth / at_most(dot(normal, ray), w * -GRAZING);
        let [(left, across, per_column), (top, down, per_row)] = each!((axis, form) in [(0, Form::X), (1, Form::Y)] => {
            // From the first texel's centre to the second of the four.
            let place = map.at(form, position).fma(per_w, side / 2.0 - 1.5);
            let first = at_most(at_least(place, 0.0), side - 4.0).floor();
            let slope = dot(normal, splat_triple(simd, map.axes[axis])) * tilt;
            (first.to_int::<i32x16<S>>().bitcast::<u32x16<S>>(), saturate(place - first), slope)
        });
        let depth =
            map.at(Form::D, position).fma(1.0 + ROUNDING, map.texel_depth * DEPTH_BIAS) * per_w;
        let mut own = (-1.0 - across).fma(per_column, (-1.0 - down).fma(per_row, depth));

        let texels = self.maps.field(|maps| &maps.maps[..]).at(index).field(|map| map.texels());
        let first = lanes.select(top * map.side + left, u32x16::splat(simd, 0));
        let [columns, rows] =
            each!(past in [across, down] => [1.0 - past, 2.0 - past, past + 1.0, past]);
        let zero = f32x16::splat(simd, 0.0);
        let mut sum = zero;
        for (row, weight) in rows.into_iter().enumerate() {
            let held = self.row(texels.slice(row * map.side as usize..), first);
            let [a, b, c, d] = each!(i in [0, 1, 2, 3] => {
                let nearer = held[i].bitcast::<f32x16<S>>().simd_gt(per_column.fma(i as f32, own));
                nearer.select(zero, columns[i])
            });
            sum = ((a + b) + (c + d)).fma(weight, sum);
            own += per_row;
        }
        sum * (1.0 / 16.0)
    }

    /// Four texels from each lane's place on.
    #[inline(always)]
    fn row<S: Simd>(&mut self, texels: Ea<[u32]>, places: u32x16<S>) -> [u32x16<S>; 4] {
        let (simd, mut stored) = (places.simd, Words::default());
        stored.store(places);
        let words = self.spe.borrow(texels).unwrap_or_else(
            #[inline(always)]
            || {
                stage(self.spe, texels, &stored, self.staging);
                stored.store((places & 3) + u32x16::from_fn(simd, |lane| 8 * lane as u32));
                bytemuck::cast_slice(self.staging)
            },
        );
        load_quads(simd, words, &stored)
    }
}

#[inline(never)]
fn stage(spe: &Spe, texels: Ea<[u32]>, places: &Words, staging: &mut [Quad]) {
    let quads = places.0.iter().flat_map(|&place| [place / 4, place.div_ceil(4)]);
    let texels: Ea<[Quad]> = texels.field(bytemuck::cast_slice);
    spe.gather(texels, staging.iter_mut().zip(quads.map(|quad| quad as usize)));
}

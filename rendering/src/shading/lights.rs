//! The light that arrives at fragments, from a table that is streamed through the local store.
//!
//! Lights are culled 16 at a time against the box around a batch of fragments, and then each
//! against each vector. A light that is skipped would have added exactly zero, so no pixel depends
//! on which others it was shaded with.

use std::ops::Range;

use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};

use super::{
    FLOAT_FRAGMENTS, Fragment, MAX_FRAGMENTS, Varyings,
    light_table::{LightRecord, Lighting, Spheres},
    shadows::{Receivers, Shadows},
};
use crate::{
    DrawList,
    pipeline::{TaskResult, View},
    simd::*,
};

pub(super) const LIGHTS_PER_TRANSFER: usize = 16;
const SPHERES_PER_TRANSFER: usize = 2;

/// One light at 16 points.
#[derive(Clone, Copy)]
pub(crate) struct Arrival<S: Simd> {
    /// The unit vector towards the light.
    pub towards: Triple<S>,
    /// What distance, a spot's cone and shadows leave of the light's colour.
    pub strength: f32x16<S>,
    /// What shadows alone leave.
    pub unshadowed: f32x16<S>,
}

pub(crate) struct Lights<'a> {
    pub lighting: &'a Lighting,
    pub view: &'a View,
    /// None are lit in a pass that colours nothing, which may be drawing their shadow maps.
    count: usize,
    /// The raster's pixel at the top left of the region.
    pub origin: [usize; 2],
    pub(super) inbox: Inbox<'a, LightRecord>,
    sphere_inbox: Inbox<'a, Spheres>,
    /// Where each fragment of the batch is, relative to the eye.
    pub positions: &'a mut [[Floats; 3]; MAX_FRAGMENTS],
    /// A bit for each light that may reach the batch.
    near: &'a mut [u16; DrawList::MAX_LIGHTS / LANES],
    shadows: Shadows<'a>,
    /// What the shadows of the light in hand leave of it.
    unshadowed: &'a mut [Floats; MAX_FRAGMENTS],
}

impl<'a> Lights<'a> {
    pub(super) fn new(
        spe: &'a Spe,
        view: &'a View,
        lighting: &'a Lighting,
        coloring: bool,
    ) -> TaskResult<Self> {
        Ok(Self {
            lighting,
            view,
            count: if coloring { lighting.records.len() } else { 0 },
            origin: [0; 2],
            inbox: spe.inbox(LIGHTS_PER_TRANSFER)?,
            sphere_inbox: spe.inbox(SPHERES_PER_TRANSFER)?,
            positions: spe.alloc_one()?,
            unshadowed: spe.alloc_one()?,
            near: spe.alloc_one()?,
            shadows: Shadows::new(spe, Ea::new(&lighting.shadow_maps))?,
        })
    }

    /// Finds where a batch of fragments lies, and which lights may reach it.
    #[simd]
    pub fn locate<S: Simd>(&mut self, simd: S, fragments: &[Fragment], varyings: &Varyings) {
        let mut least = splat_triple(simd, [f32::MAX; 3]);
        let mut most = splat_triple(simd, [f32::MIN; 3]);
        let culling = !self.lighting.spheres.is_empty();
        for (fragment, stored) in fragments.iter().zip(&mut *self.positions) {
            let place = varyings.place(simd, fragment);
            let pixel = each!(axis in [0, 1] => place[axis] + self.origin[axis] as f32);
            let position = self.view.unproject(pixel, varyings.of(fragment).depth.load(simd));
            store_all(stored, position);
            if culling {
                let lanes = fragment.mask(simd);
                least =
                    each!(i in [0, 1, 2] => lanes.select(at_most(position[i], least[i]), least[i]));
                most =
                    each!(i in [0, 1, 2] => lanes.select(at_least(position[i], most[i]), most[i]));
            }
        }
        self.near[0] = u16::MAX;
        if !culling {
            return;
        }
        let ends = each!(i in [0, 1, 2] => [least[i].reduce_min(), most[i].reduce_max()]);
        let transfers = Ea::new(&self.lighting.spheres[..]).chunks(SPHERES_PER_TRANSFER);
        for (transfer, near) in transfers.zip(self.near.chunks_mut(SPHERES_PER_TRANSFER)) {
            for (spheres, near) in self.sphere_inbox.get(transfer).iter().zip(near) {
                let gap = each!(i in [0, 1, 2] => {
                    let centre = spheres[i].load(simd);
                    at_least((ends[i][0] - centre).max(centre - ends[i][1]), 0.0)
                });
                let reach = dot(gap, gap) * spheres[3].load(simd);
                *near = !reach.simd_gt(1.001).to_bitmask() as u16;
            }
        }
    }

    /// The first light from `cursor` on that may reach the batch. Moves the cursor past it.
    #[cfg_attr(optimized, inline(always))]
    pub fn next(&mut self, cursor: &mut usize) -> Option<LightRecord> {
        let records = Ea::new(&self.lighting.records[..]);
        while *cursor < self.count {
            let rest = self.near[*cursor / LANES] >> (*cursor % LANES);
            if rest & 1 != 0 {
                *cursor += 1;
                return Some(*self.inbox.get_one(records.at(*cursor - 1)));
            }
            *cursor += (rest.trailing_zeros() as usize).min(LANES - *cursor % LANES);
        }
        None
    }

    /// Finds how much of a light its shadows let through to some of the batch's fragments. Where a
    /// surface is turned away from it, that is nothing.
    #[cfg_attr(optimized, inline(always))]
    pub fn cast_shadows<S: Simd>(
        &mut self,
        simd: S,
        light: &LightRecord,
        batch: Range<usize>,
        fragments: &[Fragment],
        varyings: &Varyings,
    ) {
        if light.has_shadows() {
            for first in batch.clone().step_by(FLOAT_FRAGMENTS) {
                let fragments = &fragments[first..batch.end.min(first + FLOAT_FRAGMENTS)];
                self.look_up(simd, light, first, fragments, varyings);
            }
        }
    }

    #[simd]
    fn look_up<S: Simd>(
        &mut self,
        simd: S,
        light: &LightRecord,
        first: usize,
        fragments: &[Fragment],
        varyings: &Varyings,
    ) {
        let (positions, lit) = (&self.positions[first..], &mut self.unshadowed[first..]);
        let mut wanted = [0; FLOAT_FRAGMENTS];
        for (index, (fragment, wanted)) in fragments.iter().zip(&mut wanted).enumerate() {
            let (mut towards, mut lanes) = (splat_triple(simd, light.towards), fragment.mask(simd));
            if light.local != 0 {
                towards = light.offset_from(simd, &positions[index]);
                lanes &= (dot(towards, towards) * light.per_range_squared).simd_lt(1.0);
            }
            lanes &= dot(load_triple(simd, &varyings.of(fragment).normal), towards).simd_gt(0.0);
            lit[index].store(lanes.select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0)));
            *wanted = lanes.to_bitmask() as u16;
        }
        let [start, end] = light.shadow_maps.map(|index| index as usize);
        self.shadows.look_up(
            simd,
            start..end,
            Receivers { positions, fragments, varyings, wanted },
            lit,
        );
    }

    /// What arrives of `light` at fragment `index` of the batch, unless that is nothing at all. Its
    /// shadows must have been [cast](Self::cast_shadows).
    #[cfg_attr(optimized, inline(always))]
    pub fn arrival<S: Simd>(
        &self,
        light: &LightRecord,
        index: usize,
        mut lanes: mask32x16<S>,
    ) -> Option<Arrival<S>> {
        let simd = lanes.token();
        let mut unshadowed = f32x16::splat(simd, 1.0);
        if light.has_shadows() {
            unshadowed = self.unshadowed[index % MAX_FRAGMENTS].load(simd);
            lanes &= unshadowed.simd_gt(0.0);
        }
        let (mut towards, mut strength) = (splat_triple(simd, light.towards), unshadowed);
        if light.local != 0 {
            let offset = light.offset_from(simd, &self.positions[index % MAX_FRAGMENTS]);
            let squared = dot(offset, offset);
            let reach = squared * light.per_range_squared;
            lanes &= reach.simd_lt(1.0);
            if !lanes.any_true() {
                return None;
            }
            let per_distance = 1.0 / at_least(squared, 1e-30).sqrt();
            let axis = std::mem::replace(&mut towards, times(offset, per_distance));
            let cone = saturate(dot(towards, axis).fma(light.cone[0], light.cone[1]));
            let fade = saturate(1.0 - reach * reach) * (cone * cone);
            lanes &= fade.simd_gt(0.0);
            strength *= fade * (per_distance * per_distance);
        }
        let zero = f32x16::splat(simd, 0.0);
        let [strength, unshadowed] =
            each!(part in [strength, unshadowed] => lanes.select(part, zero));
        lanes.any_true().then_some(Arrival { towards, strength, unshadowed })
    }
}

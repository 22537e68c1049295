//! Shading each pixel once.
//!
//! Triangles that win any pixel are remembered. When visibility is settled they are grouped by
//! surface; each interpolates its attributes into the pixels that it still owns, and then the
//! surface is shaded in whole vectors, however small its triangles were.

use cerium_taskmanager::spe_sim::Spe;

use super::{
    Canvas,
    interpolate::{Interpolator, with_constant_needs},
    region::Region,
    visibility::draw_opaque,
};
use crate::{
    pipeline::{
        REGION_STEPS, STEP_WIDTH, TaskResult,
        span_pack::{SpanPack, Triangle},
    },
    shading::{Color, Fragment, MAX_FRAGMENTS, Needs, Shader},
    simd::*,
};

/// When more triangles than this have won pixels, they are shaded early. Later ones paint over them.
const CAPACITY: usize = 2048;

pub(super) struct Deferred<'a> {
    winners: &'a mut [Triangle; CAPACITY],
    /// Each winner's surface above its index.
    by_surface: &'a mut [u64; CAPACITY],
    count: usize,
}

/// For each step of the region, the bit mask of the lanes that the current surface owns.
type Coverage = [u16; REGION_STEPS];

impl<'a> Deferred<'a> {
    pub fn new(spe: &'a Spe) -> TaskResult<Self> {
        Ok(Self { winners: spe.alloc_one()?, by_surface: spe.alloc_one()?, count: 0 })
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether another pack might not fit.
    pub fn is_full(&self) -> bool {
        self.count + SpanPack::CAPACITY > CAPACITY
    }

    #[inline(always)]
    pub fn remember(&mut self, triangle: &Triangle, won: bool) {
        self.winners[self.count % CAPACITY] = *triangle;
        self.count += usize::from(won);
    }

    /// Settles the visibility of a pack of opaque spans.
    #[simd]
    pub fn draw<S: Simd, C: Color>(&mut self, simd: S, region: &mut Region<C>, pack: &SpanPack) {
        let (winners, mut count) = (&mut *self.winners, self.count);
        let in_sight = region.coarse.in_sight(simd, pack);
        let walked = in_sight.lanes;
        draw_opaque(
            simd,
            region.nearest,
            in_sight,
            pack,
            #[inline(always)]
            |triangle, won| {
                winners[count % CAPACITY] = *triangle;
                count += usize::from(won);
            },
        );
        let won = (count - std::mem::replace(&mut self.count, count)) as u32;
        region.coarse.update(simd, region.nearest, pack, walked, won);
    }

    /// Shades the pixels that the remembered triangles own, and forgets the triangles.
    #[simd]
    pub fn shade<S: Simd, Sh: Shader>(&mut self, simd: S, canvas: &mut Canvas<Sh>) {
        let (count, outputs) = (std::mem::take(&mut self.count), canvas.outputs);
        if !(outputs.color || outputs.ids || outputs.normals) {
            return;
        }
        let by_surface = &mut self.by_surface[..count];
        for (index, (key, triangle)) in by_surface.iter_mut().zip(&*self.winners).enumerate() {
            *key = u64::from(canvas.fetcher.announce(triangle)) << 32 | index as u64;
        }
        by_surface.sort_unstable();

        for group in by_surface.chunk_by(|a, b| a >> 32 == b >> 32) {
            let mut needs = Needs::default();
            if outputs.color {
                needs = canvas.shader.bind((group[0] >> 32) as u32);
            }
            needs.normal |= outputs.normals;
            let mut coverage = [0; REGION_STEPS];
            for keys in group.chunks(LANES) {
                let mut triangles = [self.winners[0]; LANES];
                for (triangle, &key) in triangles.iter_mut().zip(keys) {
                    *triangle = self.winners[key as usize % CAPACITY];
                }
                let triangles = &triangles[..keys.len()];
                canvas.set_up(simd, triangles, needs);
                interpolate(simd, canvas, triangles, needs, &mut coverage);
            }
            if outputs.color {
                shade_surface(simd, canvas, needs, &coverage);
            }
        }
    }
}

#[simd]
fn interpolate<S: Simd, Sh: Shader>(
    simd: S,
    canvas: &mut Canvas<Sh>,
    triangles: &[Triangle],
    needs: Needs,
    coverage: &mut Coverage,
) {
    let Canvas { region, fetcher, planes, varyings, .. } = canvas;
    with_constant_needs!(needs => {
        for (lane, triangle) in triangles.iter().enumerate() {
            let interpolator = Interpolator::new(simd, planes, lane, needs);
            let order = i32x16::splat(simd, triangle.order);
            let mut column = interpolator.first_column(triangle);
            for step in triangle.steps() {
                let owned = region.nearest[step].order.load(simd).simd_eq(order);
                let bits = owned.to_bitmask() as u16;
                if bits != 0 {
                    coverage[step] |= bits;
                    interpolator.write(column, Some(owned), &mut varyings.0[step]);
                    if let Some(ids) = region.object_ids.get_mut(step) {
                        ids.update(owned, u32x16::splat(simd, fetcher.fetched.objects[lane].id));
                    }
                }
                column += STEP_WIDTH as f32;
            }
        }
    });
}

#[simd]
fn shade_surface<S: Simd, Sh: Shader>(
    simd: S,
    canvas: &mut Canvas<Sh>,
    needs: Needs,
    coverage: &Coverage,
) {
    let Canvas { region, varyings, shader, .. } = canvas;
    let mut fragments = [Fragment::default(); REGION_STEPS];
    let mut count = 0;
    for (quarter, lanes) in coverage.as_chunks().0.iter().enumerate() {
        let mut steps = u16x32::load_array_ref(simd, lanes).simd_ne(0).to_bitmask();
        while steps != 0 {
            let step = (32 * quarter + steps.trailing_zeros() as usize) % REGION_STEPS;
            steps &= steps - 1;
            fragments[count % REGION_STEPS] =
                Fragment { slot: step as u8, step: step as u8, lanes: coverage[step] };
            count += 1;
        }
    }
    for fragments in fragments[..count].chunks(MAX_FRAGMENTS) {
        if needs.depth {
            for step in fragments.iter().map(|fragment| usize::from(fragment.step)) {
                varyings.0[step].depth = bytemuck::cast(region.nearest[step].depth);
            }
        }
        for (fragment, color) in fragments.iter().zip(shader.shade(simd, fragments, varyings)) {
            color.cover(fragment.mask(simd), &mut region.colors[usize::from(fragment.step)]);
        }
    }
}

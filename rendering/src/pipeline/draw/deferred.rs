//! Shading each pixel once.
//!
//! Triangles that win any pixel are remembered. When visibility is settled they are grouped by
//! surface; each interpolates its attributes into the pixels that it still owns, and then the
//! surface is shaded in whole vectors, however small its triangles were.

use cerium_taskmanager::spe_sim::Spe;

use super::{
    Canvas,
    interpolate::{Interpolator, with_constant_needs, write_detail},
    multisample::Gathering,
    region::Region,
    visibility::draw_opaque,
};
use crate::{
    Outputs,
    pipeline::{
        LANE_COLUMNS, REGION_STEPS, Raster, STEP_WIDTH, TaskResult,
        span_pack::{Received, Triangle},
    },
    shading::{Fragment, MAX_FRAGMENTS, Needs},
    simd::*,
};

pub(super) struct Deferred<'a> {
    /// When more triangles than fit have won pixels, they are shaded early. Later ones paint over.
    winners: &'a mut [Triangle],
    /// Each winner's surface, and the indices of the winners that have the one in hand.
    surfaces: &'a mut [Words],
    members: &'a mut [Words],
    count: usize,
}

/// In place of a winner's surface, once it has been taken.
const TAKEN: u32 = u32::MAX;

/// For each step of the region, the bit mask of the lanes that the current surface owns.
type Coverage = [u16; REGION_STEPS];

impl<'a> Deferred<'a> {
    pub fn new(spe: &'a Spe, raster: &Raster, outputs: Outputs) -> TaskResult<Self> {
        // Normals take room of their own.
        let capacity = if raster.is_in_strips() {
            1024
        } else if outputs.normals {
            1152
        } else {
            2048
        };
        let (surfaces, members) = (spe.alloc(capacity / LANES)?, spe.alloc(capacity / LANES + 1)?);
        Ok(Self { winners: spe.alloc(capacity)?, surfaces, members, count: 0 })
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether another pack might not fit.
    pub fn is_full(&self) -> bool {
        self.count + LANES > self.winners.len()
    }

    #[inline(always)]
    pub fn remember(&mut self, triangle: &Triangle, won: bool) {
        self.winners[self.count] = *triangle;
        self.count += usize::from(won);
    }

    /// Settles the visibility of a pack of opaque spans.
    #[simd]
    pub fn draw<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        region: &mut Region<N>,
        received: Received,
    ) {
        let pack = received.pack;
        let winners: &mut [Triangle; LANES] =
            self.winners[self.count..].first_chunk_mut().expect("it is not full");
        let mut won = 0;
        let in_sight = region.coarse.in_sight(simd, pack);
        let walked = in_sight.lanes;
        draw_opaque::<S, N>(
            simd,
            region.nearest,
            in_sight,
            received,
            #[inline(always)]
            |triangle, winner| {
                winners[won % LANES] = *triangle;
                won += usize::from(winner);
            },
        );
        self.count += won;
        region.coarse.update(simd, region.nearest, pack, walked, won as u32);
    }

    /// Shades the pixels that the remembered triangles own, and forgets the triangles.
    #[simd]
    pub fn shade<S: Simd, const N: usize>(&mut self, simd: S, canvas: &mut Canvas<N>) {
        let (count, outputs) = (std::mem::take(&mut self.count), canvas.outputs);
        if !(outputs.color || outputs.ids || outputs.normals) {
            return;
        }
        let surfaces = &mut self.surfaces[..count.div_ceil(LANES)];
        surfaces.last_mut().into_iter().for_each(|line| *line = Words([TAKEN; LANES]));
        let words: &mut [u32] = bytemuck::cast_slice_mut(surfaces);
        for (surface, triangle) in words.iter_mut().zip(&self.winners[..count]) {
            *surface = canvas.fetcher.announce(triangle);
        }

        let mut gathering = (N > 1).then(Gathering::default);
        let mut line = 0;
        while let Some((surface, group)) = take_group(simd, surfaces, &mut line, self.members) {
            let mut needs = Needs::default();
            if outputs.color {
                needs = canvas.painter.bind(surface);
            }
            needs.normal |= outputs.normals;
            let mut coverage = [0; REGION_STEPS];
            for indices in group.chunks(LANES) {
                let mut triangles = [self.winners[0]; LANES];
                for (triangle, &index) in triangles.iter_mut().zip(indices) {
                    *triangle = self.winners[index as usize];
                }
                let triangles = &triangles[..indices.len()];
                canvas.set_up(simd, triangles, needs);
                match &mut gathering {
                    Some(gathering) => gathering.gather(simd, canvas, triangles, needs),
                    None => interpolate(simd, canvas, triangles, needs, &mut coverage),
                }
            }
            match &mut gathering {
                Some(gathering) => gathering.paint(simd, canvas),
                None if outputs.color => shade_surface(simd, canvas, needs, &coverage),
                None => {}
            }
        }
    }
}

/// Takes the first surface that is left, from `line` on, and lists its winners in `members`. One scan
/// for each surface costs less than a sort, and far less than shading that surface.
#[inline(always)]
fn take_group<'m, S: Simd>(
    simd: S,
    surfaces: &mut [Words],
    line: &mut usize,
    members: &'m mut [Words],
) -> Option<(u32, &'m [u32])> {
    let surface = loop {
        let words = surfaces.get(*line)?;
        match set_bits(words.load(simd).simd_ne(TAKEN).to_bitmask()).next() {
            Some(lane) => break words.0[lane],
            None => *line += 1,
        }
    };
    let (lanes, mut count) = (u32x16::from_fn(simd, |lane| lane as u32), 0);
    for (index, words) in surfaces.iter_mut().enumerate().skip(*line) {
        let same = words.load(simd).simd_eq(surface);
        words.update(same, u32x16::splat(simd, TAKEN));
        store_kept(members, count, lanes + (index * LANES) as u32, same);
        count += same.to_bitmask().count_ones() as usize;
    }
    Some((surface, &bytemuck::cast_slice(members)[..count]))
}

#[simd]
fn interpolate<S: Simd, const N: usize>(
    simd: S,
    canvas: &mut Canvas<N>,
    triangles: &[Triangle],
    needs: Needs,
    coverage: &mut Coverage,
) {
    // As in the depth test, narrow triangles go first, with no branch to guess wrongly.
    let narrow = triangles.iter().rfold(0, |bits, it| bits << 1 | u64::from(it.steps().len() <= 2));
    with_constant_needs!(needs => {
        for lane in set_bits(narrow) {
            let (brush, steps) = (Brush::new(simd, canvas, &triangles[lane], lane, needs), triangles[lane].steps());
            for step in [steps.start, steps.end - 1] {
                brush.write(canvas, step, brush.owned(canvas, step), coverage);
            }
        }
        for lane in set_bits(first_lanes(triangles.len()) & !narrow) {
            let brush = Brush::new(simd, canvas, &triangles[lane], lane, needs);
            for step in triangles[lane].steps() {
                let owned = brush.owned(canvas, step);
                if owned.any_true() {
                    brush.write(canvas, step, owned, coverage);
                }
            }
        }
    });
}

/// Writes one triangle's attributes into the pixels that it owns.
struct Brush<S: Simd> {
    interpolator: Interpolator<S>,
    order: i32x16<S>,
    anchor: i32,
    lane: usize,
    needs: Needs,
}

impl<S: Simd> Brush<S> {
    #[inline(always)]
    fn new<const N: usize>(
        simd: S,
        canvas: &Canvas<N>,
        triangle: &Triangle,
        lane: usize,
        needs: Needs,
    ) -> Self {
        let interpolator = Interpolator::new(simd, canvas.planes, lane, needs);
        Self {
            interpolator,
            order: i32x16::splat(simd, triangle.order),
            anchor: triangle.anchor() as i32,
            lane,
            needs,
        }
    }

    #[inline(always)]
    fn owned<const N: usize>(&self, canvas: &Canvas<N>, step: usize) -> mask32x16<S> {
        canvas.region.samples(step)[0].order.load(self.order.simd).simd_eq(self.order)
    }

    #[inline(always)]
    fn write<const N: usize>(
        &self,
        canvas: &mut Canvas<N>,
        step: usize,
        owned: mask32x16<S>,
        coverage: &mut Coverage,
    ) {
        let (simd, Canvas { region, fetcher, planes, varyings, .. }) = (self.order.simd, canvas);
        let column = LANE_COLUMNS.load(simd) + ((step * STEP_WIDTH) as i32 - self.anchor) as f32;
        coverage[step % REGION_STEPS] |= owned.to_bitmask() as u16;
        self.interpolator.write(column, Some(owned), &mut varyings.basic[step]);
        if self.needs.detail() {
            write_detail(planes, self.lane, self.needs, column, owned, &mut varyings.details[step]);
        }
        if let Some(ids) = region.object_ids.get_mut(step) {
            ids.update(owned, u32x16::splat(simd, fetcher.fetched.objects[self.lane].id));
        }
    }
}

#[simd]
fn shade_surface<S: Simd, const N: usize>(
    simd: S,
    canvas: &mut Canvas<N>,
    needs: Needs,
    coverage: &Coverage,
) {
    let Canvas { region, varyings, painter, .. } = canvas;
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
                varyings.basic[step].depth = bytemuck::cast(region.nearest[step].depth);
            }
        }
        painter.paint(simd, fragments, &[], varyings, None);
    }
}

//! Shading each pixel once.
//!
//! Triangles that win any pixel are remembered. When visibility is settled they are grouped by
//! surface; each interpolates its attributes into the pixels that it still owns, and then the
//! surface is shaded in whole vectors, however small its triangles were.

use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};

use super::{
    Canvas,
    brush::{interpolate, shade_surface},
    multisample::Gathering,
    region::Region,
    visibility::draw_opaque,
};
use crate::{
    Outputs,
    draw_list::SurfaceAlpha,
    pipeline::{
        REGION_STEPS, Raster, TaskResult,
        span_pack::{SpanPack, Spans},
        triangle::{Triangle, Triangles},
    },
    shading::Needs,
    simd::*,
};

pub(super) struct Deferred<'a> {
    winners: &'a mut [Triangle],
    /// Each winner's surface, and the indices of the winners that have the one in hand.
    surfaces: &'a mut [Words],
    members: &'a mut [Words],
    count: usize,
    /// Whether winners have been forgotten for lack of room.
    has_overflowed: bool,
    inbox: Inbox<'a, SpanPack>,
}

/// In place of a winner's surface, once it has been taken.
const TAKEN: u32 = u32::MAX;

impl<'a> Deferred<'a> {
    pub fn new(spe: &'a Spe, raster: &Raster, outputs: Outputs) -> TaskResult<Self> {
        // Normals take room of their own.
        let capacity = if raster.is_in_strips() {
            768
        } else if outputs.normals {
            1152
        } else {
            1920
        };
        let (surfaces, members) = (spe.alloc(capacity / LANES)?, spe.alloc(capacity / LANES + 1)?);
        Ok(Self {
            winners: spe.alloc(capacity)?,
            surfaces,
            members,
            count: 0,
            has_overflowed: false,
            inbox: spe.inbox(1)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0 && !self.has_overflowed
    }

    /// Whether another pack might not fit.
    pub fn is_full(&self) -> bool {
        self.count + LANES > self.winners.len()
    }

    #[cfg_attr(optimized, inline(always))]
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
        pack: &SpanPack,
    ) {
        let winners: &mut [Triangle; LANES] =
            self.winners[self.count..].first_chunk_mut().expect("it is not full");
        let mut won = 0;
        let in_sight = region.admit(simd, pack);
        let walked = in_sight.lanes;
        draw_opaque::<S, N>(
            simd,
            region,
            in_sight,
            pack,
            #[cfg_attr(optimized, inline(always))]
            |triangle, winner| {
                winners[won % LANES] = *triangle;
                won += usize::from(winner);
            },
        );
        self.count += won;
        region.coarse.update(simd, region.nearest, pack, walked, won as u32);
    }

    /// Makes room for more winners, by shading these early: later ones paint over them. But a
    /// multisampled pixel is lit at a sample that its triangle owns, so that must wait for the end.
    #[cfg_attr(optimized, inline(always))]
    pub fn make_room<S: Simd, const N: usize>(&mut self, simd: S, canvas: &mut Canvas<N>) {
        if N == 1 {
            self.shade(simd, canvas);
        } else {
            (self.count, self.has_overflowed) = (0, true);
        }
    }

    /// Shades what is left, once visibility is settled. The region's packs start at `first`.
    #[cfg_attr(optimized, inline(always))]
    pub fn finish<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        canvas: &mut Canvas<N>,
        packs: Ea<[SpanPack]>,
        first: usize,
    ) {
        if N > 1 && std::mem::take(&mut self.has_overflowed) {
            self.find_winners(simd, canvas, packs, first);
        }
        self.shade(simd, canvas);
    }

    #[simd]
    fn find_winners<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        canvas: &mut Canvas<N>,
        packs: Ea<[SpanPack]>,
        mut place: usize,
    ) {
        self.count = 0;
        loop {
            if self.is_full() {
                self.shade(simd, canvas);
            }
            let pack = self.inbox.get_one(packs.at(place));
            if pack.alpha == SurfaceAlpha::BLEND {
                return;
            }
            for Spans { triangle, .. } in &pack.spans[..pack.count as usize] {
                let mut owned = mask32x16::splat(simd, false);
                for nearest in triangle.steps().flat_map(|step| canvas.region.samples(step)) {
                    owned |= nearest.order.load(simd).simd_eq(triangle.order);
                }
                self.winners[self.count] = *triangle;
                self.count += usize::from(owned.any_true());
            }
            if pack.next == SpanPack::END {
                return;
            }
            place = pack.next as usize;
        }
    }

    /// Shades the pixels that the remembered triangles own, and forgets the triangles.
    #[simd]
    fn shade<S: Simd, const N: usize>(&mut self, simd: S, canvas: &mut Canvas<N>) {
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
                let (count, winner) = (indices.len(), |lane| &self.winners[indices[lane] as usize]);
                canvas.set_up(simd, &Triangles::load(simd, count, winner), needs);
                match &mut gathering {
                    Some(gathering) => gathering.gather(simd, canvas, count, needs),
                    None => interpolate(simd, canvas, count, needs, &mut coverage),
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

/// Takes the first surface that is left, from `line` on, and lists its winners in `members`. One
/// scan for each surface costs less than a sort, and far less than shading that surface.
#[cfg_attr(optimized, inline(always))]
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

//! Deciding, from boxes, what a pass skips: what is hidden, and what is too small to hide much.

use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};

use super::{DepthMap, depth_map::Grid};
use crate::{
    draw_list::{Part, SurfaceAlpha},
    mesh::Cluster,
    pipeline::{
        TaskResult, View,
        polygons::{Boxes, Placement},
        view::Form,
    },
    simd::*,
};

/// A cluster of smaller triangles costs more to draw twice than it is likely to save.
const PIXELS_PER_OCCLUDING_TRIANGLE: f32 = 16.0;

/// What a pass knows about occlusion, as a task takes it.
#[derive(Clone, Copy)]
pub(crate) struct Occlusion<'a> {
    grid: Grid,
    /// Empty if no occluders were drawn before this pass.
    cells: Ea<'a, [Floats]>,
    /// In a pass that draws occluders, the least area of one, in pixels.
    occluder_area: Option<f32>,
}

impl<'a> Occlusion<'a> {
    pub fn new(map: Option<&'a DepthMap>, occluder_area: Option<f32>) -> Self {
        let (grid, cells) =
            map.map_or((Grid::default(), Ea::new(&[][..])), |map| (map.grid, map.cells()));
        Self { grid, cells, occluder_area }
    }

    pub fn inbox<'s>(&self, spe: &'s Spe) -> TaskResult<Inbox<'s, Floats>> {
        spe.inbox(self.cells.len())
    }

    pub fn fetch(self, view: &'a View, inbox: &'a mut Inbox<Floats>) -> Filter<'a> {
        let Self { grid, cells, occluder_area } = self;
        Filter { view, grid, cells: inbox.get(cells), occluder_area, hidden_triangles: 0 }
    }
}

pub(crate) struct Filter<'a> {
    view: &'a View,
    grid: Grid,
    cells: &'a [Floats],
    occluder_area: Option<f32>,
    hidden_triangles: u32,
}

/// What 16 boxes may cover on screen.
struct Extents {
    /// The first and the last cell, across and down.
    cells: [[[i32; LANES]; 2]; 2],
    area: [f32; LANES],
    nearest: [f32; LANES],
}

impl Filter<'_> {
    pub fn hidden_triangles(&self) -> u32 {
        self.hidden_triangles
    }

    fn is_idle(&self) -> bool {
        self.cells.is_empty() && self.occluder_area.is_none()
    }

    /// Several shares may hold the object, so only the one with its start counts it as hidden.
    #[cfg_attr(optimized, inline(always))]
    pub fn keeps_object<S: Simd>(
        &mut self,
        simd: S,
        placement: &Placement,
        part: &Part,
        alpha: SurfaceAlpha,
        has_start: bool,
    ) -> bool {
        if self.is_idle() {
            return true;
        }
        let extents = self.extents(placement, &Boxes::splat(simd, part.centre, part.reach));
        if self
            .occluder_area
            .is_some_and(|least| alpha != SurfaceAlpha::OPAQUE || extents.area[0] < least)
        {
            return false;
        }
        let hidden = self.hides(simd, &extents, 0);
        self.hidden_triangles += if hidden && has_start { part.triangle_count } else { 0 };
        !hidden
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn keep_clusters<S: Simd>(
        &mut self,
        placement: &Placement,
        boxes: &Boxes<S>,
        clusters: &[Cluster; LANES],
        mut lanes: u64,
    ) -> u64 {
        if self.is_idle() || lanes == 0 {
            return lanes;
        }
        let extents = self.extents(placement, boxes);
        for lane in set_bits(lanes) {
            let triangles = clusters[lane].triangle_count;
            let small = extents.area[lane] < triangles as f32 * PIXELS_PER_OCCLUDING_TRIANGLE;
            if self.occluder_area.is_some() && small {
                lanes ^= 1 << lane;
            } else if self.hides(boxes.centre[0].simd, &extents, lane) {
                lanes ^= 1 << lane;
                self.hidden_triangles += triangles;
            }
        }
        lanes
    }

    /// A box that reaches the eye's plane comes out covering everything, and infinitely near.
    #[cfg_attr(optimized, inline(always))]
    fn extents<S: Simd>(&self, placement: &Placement, boxes: &Boxes<S>) -> Extents {
        const ROUNDING: f32 = 1e-5;
        let (simd, forms) = (boxes.centre[0].simd, &placement.forms);
        let (w, w_gradient) = (forms.at(Form::W, boxes.centre), placement.gradient(simd, Form::W));
        let per_least_w = 1.0 / at_least(w * (1.0 - ROUNDING) - boxes.spread(w_gradient), 0.0);
        let per_w = 1.0 / w;
        let [across, down] = each!((axis, form) in [(0, Form::X), (1, Form::Y)] => {
            let middle = forms.at(form, boxes.centre) * per_w;
            let gradient = placement.gradient(simd, form);
            // Measured about the line of sight through the centre, which keeps it tight.
            let sideways = each!(i in [0, 1, 2] => middle.fms(w_gradient[i], gradient[i]));
            let reach = boxes.spread(sideways).fma(per_least_w, 1.0 + placement.margin);
            let middle = middle + self.view.centre[axis];
            let (low, high) = (middle - reach, middle + reach);
            let last = (self.view.raster.size[axis] - 1) as f32;
            [at_most(at_least(low, 0.0), last), at_least(at_most(high, last), 0.0)]
        });
        let d = forms.at(Form::D, boxes.centre) + boxes.spread(placement.gradient(simd, Form::D));
        let d = d + (d.abs() + forms.coefficients(Form::D)[3].abs()) * ROUNDING;
        Extents {
            cells: each!(ends in [across, down] => each!(end in [0, 1] => {
                (ends[end].to_int::<i32x16<S>>() >> self.grid.shift).to_array()
            })),
            area: ((across[1] - across[0] + 1.0) * (down[1] - down[0] + 1.0)).to_array(),
            nearest: at_most(d * per_least_w, f32::INFINITY).to_array(),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn hides<S: Simd>(&self, simd: S, extents: &Extents, lane: usize) -> bool {
        if self.cells.is_empty() {
            return false;
        }
        let [[left, right], [top, bottom]] = each!(axis in [0, 1] => {
            each!(end in [0, 1] => extents.cells[axis][end][lane] as usize)
        });
        for line in left / LANES..right / LANES + 1 {
            let columns = lanes_within(left..right + 1, line);
            for row in top..bottom + 1 {
                let farthest = self.cells[row * self.grid.lines_across + line].load(simd);
                if farthest.simd_le(extents.nearest[lane]).to_bitmask() & columns != 0 {
                    return false;
                }
            }
        }
        true
    }
}

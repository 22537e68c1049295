//! SceneGraph2PolygonPack: from one share of a draw list to PolygonPacks.
//!
//! Work is thrown away as early as it can be: an object by its box, then 16 clusters at a time by
//! theirs and by their normals, then 16 triangles at a time by facing and by size. Only positions
//! are touched.

mod clip;
mod facing;
mod packer;
mod placement;
mod project;
mod select;
mod strokes;
mod subject;
mod triangle_list;
mod writer;

use std::ops::Range;

use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};
use facing::Facing;
use packer::Packer;
pub(crate) use placement::{Boxes, Placement};
pub(crate) use project::GUARD_BAND;
use strokes::Pen;
pub(crate) use subject::Subject;
use subject::Treatment;
pub(crate) use writer::Output;

use super::{
    TaskResult, View,
    occlusion::{Filter, Occlusion},
    polygon_pack::clusters_of,
    shares::Share,
    view::Form,
};
use crate::{
    DrawList, Object, Parts,
    draw_list::Part,
    mesh::{Cluster, ClusterBlock, Cone},
    simd::*,
};

pub(crate) struct Input<'a> {
    pub view: &'a View,
    pub list: Ea<'a, DrawList>,
    pub share: &'a Share,
    pub subject: Subject,
    pub wireframe: bool,
    /// Whether boxes outside the frustum are skipped.
    pub culling: bool,
    pub occlusion: Occlusion<'a>,
}

const OBJECTS_PER_TRANSFER: usize = 32;

#[simd]
pub(crate) fn run<S: Simd>(simd: S, spe: &Spe, input: Input, output: Output) -> TaskResult {
    let Input { view, list, share, subject, wireframe, culling, occlusion } = input;
    let objects = list.field(|list| &list.chunks[..]).at(share.chunk).field(|it| &it.objects[..]);
    let parts = list.field(|list| &*list.parts);
    let mut object_inbox = spe.inbox::<Object>(OBJECTS_PER_TRANSFER)?;
    let mut part_inbox = spe.inbox::<Part>(1)?;
    let mut occlusion_inbox = occlusion.inbox(spe)?;
    let mut task = Task {
        spe,
        view,
        parts,
        subject,
        wireframe,
        culling,
        filter: occlusion.fetch(view, &mut occlusion_inbox),
        block_inbox: spe.inbox(1)?,
        line_inbox: spe.inbox(Cluster::MAX_LINES)?,
        packer: Packer::new(spe, view, output)?,
    };

    let mine = share.objects(objects.len(), |index| *object_inbox.get_one(objects.at(index)));
    let mut index = mine.start;
    for transfer in objects.slice(mine).chunks(OBJECTS_PER_TRANSFER) {
        for object in object_inbox.get(transfer) {
            let part = part_inbox.get_one(parts.field(|it| &it.table[..]).at(object.part.index()));
            let clusters = |count| share.clusters(index, object, part.triangle_count, count);
            let first_order = (share.first_order + object.first_triangle)
                * DrawList::orders_per_triangle(wireframe);
            task.draw_object(simd, object, part, first_order, clusters);
            index += 1;
        }
    }
    task.packer.writer.finish(task.filter.hidden_triangles());
    Ok(())
}

struct Task<'a> {
    spe: &'a Spe,
    view: &'a View,
    parts: Ea<'a, Parts>,
    subject: Subject,
    wireframe: bool,
    culling: bool,
    filter: Filter<'a>,
    block_inbox: Inbox<'a, ClusterBlock>,
    line_inbox: Inbox<'a, Words>,
    packer: Packer<'a>,
}

impl Task<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn draw_object<S: Simd>(
        &mut self,
        simd: S,
        object: &Object,
        part: &Part,
        first_order: u32,
        share_of_clusters: impl FnOnce(usize) -> Range<usize>,
    ) {
        let Some(treatment) = self.subject.treatment(object, part, self.wireframe) else { return };
        let mut placement = Placement::new(simd, self.view, object, part.space());
        if let Some(pen) = Pen::new(treatment.primitive, &self.view.raster) {
            placement.widen(pen.half_width + 1.0);
        }
        if self.culling && !placement.sees_box(simd, part.centre, part.reach) {
            return;
        }
        let blocks = clusters_of(self.parts, object.part, treatment.set).field(|it| &it.blocks[..]);
        let mine = share_of_clusters(blocks.len() * LANES);
        if self.filter.keeps_object(simd, &placement, part, treatment.alpha, mine.start == 0) {
            let mirrored =
                self.packer.writer.begin_object(object, part, &placement, treatment, first_order);
            let has_cones = self.culling
                && !treatment.two_sided
                && part.triangle_count as usize >= Cone::WORTHWHILE_TRIANGLES;
            let facing = has_cones.then(|| Facing::new(&placement, mirrored));
            self.draw_clusters(simd, &placement, facing, object, treatment, mine);
        }
    }

    #[simd]
    fn draw_clusters<S: Simd>(
        &mut self,
        simd: S,
        placement: &Placement,
        facing: Option<Facing>,
        object: &Object,
        treatment: Treatment,
        mine: Range<usize>,
    ) {
        let clusters = clusters_of(self.parts, object.part, treatment.set);
        let pen = Pen::new(treatment.primitive, &self.view.raster);
        let (blocks, lines) =
            (clusters.field(|it| &it.blocks[..]), clusters.field(|it| &it.lines[..]));
        for index in mine.start / LANES..mine.end.div_ceil(LANES) {
            let block = self.block_inbox.get_one(blocks.at(index));
            let boxes = Boxes::of_block(simd, block);
            let mut wanted = lanes_within(mine.clone(), index) & boxes.that_exist();
            if self.culling {
                wanted &= placement.sees_boxes(&boxes);
            }
            if let Some(facing) = &facing
                && wanted != 0
            {
                wanted &= !facing.turned_away(placement, &boxes, &block.extents.cone);
            }
            wanted = self.filter.keep_clusters(placement, &boxes, &block.clusters, wanted);

            let distances = placement.forms.at(Form::Near, boxes.centre).to_array();
            let mut ahead = set_bits(wanted).skip(1);
            for lane in set_bits(wanted) {
                if let Some(next) = ahead.next() {
                    self.spe.prefetch(lines.slice(block.clusters[next].lines()));
                }
                let cluster = &block.clusters[lane];
                let lines = self.line_inbox.get(lines.slice(cluster.lines()));
                self.packer.writer.set_distance(distances[lane]);
                match pen {
                    None => self.packer.pack_triangles(simd, placement, cluster, lines),
                    Some(pen) => self.packer.pack_strokes(simd, placement, pen, cluster, lines),
                }
            }
        }
    }
}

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
mod subject;
mod triangle_list;

use std::ops::Range;

use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};
use facing::Facing;
pub(crate) use packer::Output;
use packer::Packer;
pub(crate) use placement::{Boxes, Placement};
pub(crate) use subject::Subject;

use super::{
    TaskResult, View,
    occlusion::{Filter, Occlusion},
    polygon_pack::clusters_of,
    shares::Share,
    view::Form,
};
use crate::{
    DrawList, Object, Parts,
    draw_list::{Part, SurfaceAlpha},
    mesh::{Cluster, ClusterBlock},
    simd::*,
};

pub(crate) struct Input<'a> {
    pub view: &'a View,
    pub list: Ea<'a, DrawList>,
    pub share: &'a Share,
    pub subject: Subject,
    /// Whether boxes outside the frustum are skipped.
    pub culling: bool,
    pub occlusion: Occlusion<'a>,
}

/// The clusters of a smaller mesh face every way.
const TRIANGLES_WORTH_CONES: u32 = 512;
const OBJECTS_PER_TRANSFER: usize = 32;

#[simd]
pub(crate) fn run<S: Simd>(simd: S, spe: &Spe, input: Input, output: Output) -> TaskResult {
    let Input { view, list, share, subject, culling, occlusion } = input;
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
            task.draw_object(simd, object, part, share.first_order, clusters);
            index += 1;
        }
    }
    task.packer.finish(task.filter.hidden_triangles());
    Ok(())
}

struct Task<'a> {
    spe: &'a Spe,
    view: &'a View,
    parts: Ea<'a, Parts>,
    subject: Subject,
    culling: bool,
    filter: Filter<'a>,
    block_inbox: Inbox<'a, ClusterBlock>,
    line_inbox: Inbox<'a, Words>,
    packer: Packer<'a>,
}

impl Task<'_> {
    #[inline(always)]
    fn draw_object<S: Simd>(
        &mut self,
        simd: S,
        object: &Object,
        part: &Part,
        first_order: u32,
        share_of_clusters: impl FnOnce(usize) -> Range<usize>,
    ) {
        let Some((alpha, two_sided)) = self.subject.treatment(object, part) else { return };
        let placement = Placement::new(simd, self.view, object, part.space());
        if self.culling && !placement.sees_box(simd, part.centre, part.reach) {
            return;
        }
        let blocks = clusters_of(self.parts, object.part, alpha).field(|it| &it.blocks[..]);
        let mine = share_of_clusters(blocks.len() * LANES);
        if self.filter.keeps_object(simd, &placement, part, alpha, mine.start == 0) {
            let mirrored =
                self.packer.begin_object(object, part, &placement, (alpha, two_sided), first_order);
            let has_cones =
                self.culling && !two_sided && part.triangle_count >= TRIANGLES_WORTH_CONES;
            let facing = has_cones.then(|| Facing::new(&placement, mirrored));
            self.draw_clusters(simd, &placement, facing, object, alpha, mine);
        }
    }

    #[simd]
    fn draw_clusters<S: Simd>(
        &mut self,
        simd: S,
        placement: &Placement,
        facing: Option<Facing>,
        object: &Object,
        alpha: SurfaceAlpha,
        mine: Range<usize>,
    ) {
        let clusters = clusters_of(self.parts, object.part, alpha);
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
                self.packer.pack_cluster(simd, placement, cluster, lines, distances[lane]);
            }
        }
    }
}

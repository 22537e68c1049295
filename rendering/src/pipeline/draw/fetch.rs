//! Fetching the vertices and the objects of triangles that turned out to be visible.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};

use super::interpolate::Owners;
use crate::{
    Parts,
    mesh::{Clusters, SecondUv, Vertex, VertexColor, unpack_corners},
    pipeline::{
        REGION_STEPS, TaskResult, places_in,
        polygon_pack::{Batches, Instance, InstanceId, Mapping, clusters_of},
        triangle::{Triangle, Triangles},
    },
    shading::Needs,
    simd::*,
};

/// A mesh with no more than this is soon in the cache anyway.
const FEW_VERTICES: usize = 1024;

/// The optional attributes. They are a vertex's size, so that one transpose serves both.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Extras {
    color: VertexColor,
    second_uv: SecondUv,
}

/// What is fetched from main memory, for each corner of each lane.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Fetched {
    pub vertices: [[Vertex; LANES]; 3],
    pub extras: [[Extras; LANES]; 3],
    pub mapping: Mapping<Floats>,
    pub anchor: Floats,
    /// The first and the last.
    pub steps: [Ints; 2],
    /// A spare lane's is one that no pixel has.
    pub order: Ints,
    pub flags: Words,
    pub object_id: Words,
    pub opacity: Floats,
}

impl Fetched {
    #[cfg_attr(optimized, inline(always))]
    pub fn steps(&self, lane: usize) -> Range<usize> {
        let [first, last] =
            each!(end in [0, 1] => self.steps[end].0[lane % LANES] as usize % REGION_STEPS);
        first..last + 1
    }

    /// The columns of a step, counted from the anchors of their triangles.
    #[cfg_attr(optimized, inline(always))]
    pub fn columns<S: Simd>(&self, simd: S, owners: impl Owners<S>, step: usize) -> f32x16<S> {
        places_in(simd, step)[0] - owners.pick(simd, &self.anchor)
    }
}

pub(super) struct Fetcher<'a> {
    spe: &'a Spe,
    instances: Instances<'a>,
    pub fetched: &'a mut Fetched,
    /// The object that every lane holds, if there is one.
    mapped_everywhere: InstanceId,
}

/// Neighbouring triangles mostly share an object, so the last one's addresses are kept.
struct Instances<'a> {
    parts: Ea<'a, Parts>,
    batches: Batches<'a>,
    inbox: Inbox<'a, Instance>,
    id: InstanceId,
    surface: u32,
    corner_mask: u32,
    vertices: Ea<'a, [Vertex]>,
    colors: Ea<'a, [VertexColor]>,
}

impl<'a> Instances<'a> {
    #[cfg_attr(optimized, inline(always))]
    fn visit(&mut self, id: InstanceId) -> (&Instance, Ea<'a, Clusters>) {
        let instance = self.inbox.get_one(id.address(self.batches));
        let clusters = clusters_of(self.parts, instance.part, instance.set);
        (self.id, self.surface, self.corner_mask) = (id, instance.surface, instance.corner_mask);
        self.vertices = clusters.field(|clusters| &clusters.vertices[..]);
        self.colors = clusters.field(|clusters| &clusters.colors[..]);
        (instance, clusters)
    }
}

impl<'a> Fetcher<'a> {
    pub fn new(spe: &'a Spe, parts: Ea<'a, Parts>, batches: Batches<'a>) -> TaskResult<Self> {
        let instances = Instances {
            parts,
            batches,
            inbox: spe.inbox(1)?,
            id: InstanceId::NONE,
            surface: 0,
            corner_mask: 0,
            vertices: Ea::new(&[]),
            colors: Ea::new(&[]),
        };
        Ok(Self { spe, instances, fetched: spe.alloc_one()?, mapped_everywhere: InstanceId::NONE })
    }

    /// Starts a triangle's vertices on their way into the cache, and returns its surface.
    #[cfg_attr(optimized, inline(always))]
    pub fn announce(&mut self, triangle: &Triangle) -> u32 {
        let instances = &mut self.instances;
        if triangle.instance() != instances.id {
            instances.visit(triangle.instance());
        }
        if instances.vertices.len() > FEW_VERTICES {
            let corners = unpack_corners(triangle.corners_and_steps & instances.corner_mask);
            for index in corners.map(|corner| triangle.first_vertex as usize + corner) {
                self.spe.prefetch(instances.vertices.at(index));
                if index < instances.colors.len() {
                    self.spe.prefetch(instances.colors.at(index));
                }
            }
        }
        instances.surface
    }

    #[simd]
    pub fn fetch<S: Simd>(&mut self, simd: S, triangles: &Triangles<S>, needs: Needs) {
        let count = triangles.count;
        let used = mask32x16::from_bitmask(simd, first_lanes(count));
        self.fetched.order.store(used.select(triangles.order, i32x16::splat(simd, i32::MIN)));
        self.fetched.flags.store(triangles.instance_and_flags);
        self.fetched.anchor.store(triangles.anchors().to_float());
        for (line, steps) in self.fetched.steps.iter_mut().zip(triangles.steps()) {
            line.store(steps);
        }
        let (instances, mut first) = (triangles.instances(), 0);
        while first < count {
            let id = self.fetched.flags.0[first % LANES] & Triangle::INSTANCE;
            let others = instances.simd_ne(id).to_bitmask() >> first << first;
            let end = count.min(others.trailing_zeros() as usize);
            self.fetch_run(triangles, InstanceId(id), first..end, needs);
            first = end;
        }
    }

    /// Fetches what some lanes need, whose triangles belong to one object.
    #[cfg_attr(optimized, inline(always))]
    fn fetch_run<S: Simd>(
        &mut self,
        triangles: &Triangles<S>,
        id: InstanceId,
        lanes: Range<usize>,
        needs: Needs,
    ) {
        let (simd, fetched) = (triangles.order.simd, &mut *self.fetched);
        let (instance, clusters) = self.instances.visit(id);
        if lanes.start > 0 || self.mapped_everywhere != id {
            let from: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&instance.mapping));
            let to: &mut [Floats] =
                bytemuck::cast_slice_mut(std::slice::from_mut(&mut fetched.mapping));
            let from_here_on = mask32x16::from_bitmask(simd, !first_lanes(lanes.start));
            for (to, &from) in to.iter_mut().zip(from) {
                to.update(from_here_on, f32x16::splat(simd, from));
            }
            fetched.object_id.update(from_here_on, u32x16::splat(simd, instance.object_id));
            fetched.opacity.update(from_here_on, f32x16::splat(simd, instance.opacity));
            self.mapped_everywhere = if lanes.start == 0 { id } else { InstanceId::NONE };
        }
        let indices = triangles.vertices(instance.corner_mask);
        let indices = each!(corner in [0, 1, 2] => indices[corner].to_array());
        let vertices = corners(&mut fetched.vertices, &indices, lanes.clone());
        self.spe.gather(clusters.field(|it| &it.vertices[..]), vertices);
        if needs.color {
            let extras = corners(&mut fetched.extras, &indices, lanes.clone());
            let places = extras.map(|(extras, index)| (&mut extras.color, index));
            self.spe.gather(clusters.field(|it| &it.colors[..]), places);
        }
        if needs.second_uv {
            let extras = corners(&mut fetched.extras, &indices, lanes);
            let places = extras.map(|(extras, index)| (&mut extras.second_uv, index));
            self.spe.gather(clusters.field(|it| &it.second_uvs[..]), places);
        }
    }
}

/// Each corner's place in some lanes, with the index of the vertex that goes there.
#[cfg_attr(optimized, inline(always))]
fn corners<'a, T>(
    [a, b, c]: &'a mut [[T; LANES]; 3],
    [i, j, k]: &'a [[u32; LANES]; 3],
    lanes: Range<usize>,
) -> impl Iterator<Item = (&'a mut T, usize)> {
    let places = a[lanes.clone()].iter_mut().zip(&mut b[lanes.clone()]).zip(&mut c[lanes.clone()]);
    places.zip(lanes).flat_map(|(((a, b), c), lane)| {
        let [i, j, k] = [i[lane % LANES], j[lane % LANES], k[lane % LANES]];
        [(a, i as usize), (b, j as usize), (c, k as usize)]
    })
}

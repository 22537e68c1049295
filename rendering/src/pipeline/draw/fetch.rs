//! Fetching the vertices and the objects of triangles that turned out to be visible.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};

use crate::{
    Parts,
    mesh::{Clusters, SecondUv, Vertex, VertexColor, unpack_corners},
    pipeline::{
        TaskResult,
        polygon_pack::{Batches, Instance, InstanceId, Mapping, clusters_of},
        span_pack::Triangle,
    },
    shading::Needs,
    simd::*,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ObjectTraits {
    pub id: u32,
    pub opacity: f32,
}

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
    pub anchor: Ints,
    pub flags: Words,
    pub objects: [ObjectTraits; LANES],
}

pub(super) struct Fetcher<'a> {
    spe: &'a Spe,
    instances: Instances<'a>,
    pub fetched: &'a mut Fetched,
    /// The object whose mapping every lane holds, if there is one.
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
}

impl<'a> Instances<'a> {
    #[inline(always)]
    fn visit(&mut self, id: InstanceId) -> (&Instance, Ea<'a, Clusters>) {
        let instance = self.inbox.get_one(id.address(self.batches));
        let clusters = clusters_of(self.parts, instance.part, instance.set);
        (self.id, self.surface, self.corner_mask) = (id, instance.surface, instance.corner_mask);
        self.vertices = clusters.field(|clusters| &clusters.vertices[..]);
        (instance, clusters)
    }
}

#[inline(always)]
fn vertex_indices(triangle: &Triangle, corner_mask: u32) -> [usize; 3] {
    let [a, b, c] = unpack_corners(triangle.corners_and_steps & corner_mask);
    each!(corner in [a, b, c] => triangle.first_vertex as usize + corner)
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
        };
        Ok(Self { spe, instances, fetched: spe.alloc_one()?, mapped_everywhere: InstanceId::NONE })
    }

    /// Starts a triangle's vertices on their way into the cache, and returns its surface.
    #[inline(always)]
    pub fn announce(&mut self, triangle: &Triangle) -> u32 {
        if triangle.instance() != self.instances.id {
            self.instances.visit(triangle.instance());
        }
        for index in vertex_indices(triangle, self.instances.corner_mask) {
            self.spe.prefetch(self.instances.vertices.at(index));
        }
        self.instances.surface
    }

    /// Fetches up to 16 triangles, one to a lane.
    #[simd]
    pub fn fetch<S: Simd>(&mut self, simd: S, triangles: &[Triangle], needs: Needs) {
        let mut first = 0;
        for run in triangles.chunk_by(|a, b| a.instance() == b.instance()) {
            self.fetch_run(simd, run, first..first + run.len(), needs);
            first += run.len();
        }
    }

    /// Fetches what some lanes need, whose triangles belong to one object.
    #[inline(always)]
    fn fetch_run<S: Simd>(
        &mut self,
        simd: S,
        triangles: &[Triangle],
        lanes: Range<usize>,
        needs: Needs,
    ) {
        let id = triangles[0].instance();
        let (instance, clusters) = self.instances.visit(id);
        let fetched = &mut *self.fetched;
        let from: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&instance.mapping));
        let to: &mut [Floats] =
            bytemuck::cast_slice_mut(std::slice::from_mut(&mut fetched.mapping));
        let from_here_on = mask32x16::from_bitmask(simd, !first_lanes(lanes.start));
        if lanes.start > 0 || self.mapped_everywhere != id {
            for (to, &from) in to.iter_mut().zip(from) {
                to.update(from_here_on, f32x16::splat(simd, from));
            }
            self.mapped_everywhere = if lanes.start == 0 { id } else { InstanceId::NONE };
        }
        let traits = ObjectTraits { id: instance.object_id, opacity: instance.opacity };
        for (lane, triangle) in lanes.clone().zip(triangles) {
            fetched.objects[lane % LANES] = traits;
            fetched.anchor.0[lane % LANES] = triangle.anchor() as i32;
            fetched.flags.0[lane % LANES] = triangle.instance_and_flags;
        }
        let indices = triangles.iter().map(|it| vertex_indices(it, instance.corner_mask));
        let vertices = corners(&mut fetched.vertices, lanes.start, indices.clone());
        self.spe.gather(clusters.field(|it| &it.vertices[..]), vertices);
        if needs.color {
            let extras = corners(&mut fetched.extras, lanes.start, indices.clone());
            let places = extras.map(|(extras, index)| (&mut extras.color, index));
            self.spe.gather(clusters.field(|it| &it.colors[..]), places);
        }
        if needs.second_uv {
            let extras = corners(&mut fetched.extras, lanes.start, indices);
            let places = extras.map(|(extras, index)| (&mut extras.second_uv, index));
            self.spe.gather(clusters.field(|it| &it.second_uvs[..]), places);
        }
    }
}

/// Each corner's place from lane `first` on, with the index of the vertex that goes there.
#[inline(always)]
fn corners<T>(
    [a, b, c]: &mut [[T; LANES]; 3],
    first: usize,
    indices: impl Iterator<Item = [usize; 3]>,
) -> impl Iterator<Item = (&mut T, usize)> {
    let places = a[first..].iter_mut().zip(&mut b[first..]).zip(&mut c[first..]);
    places.zip(indices).flat_map(|(((a, b), c), [i, j, k])| [(a, i), (b, j), (c, k)])
}

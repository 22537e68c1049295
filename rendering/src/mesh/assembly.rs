//! Filling planned clusters with a geometry's attributes, a plan at a time, on any thread.

use bytemuck::Zeroable;
use glam::Vec3;
use rayon::prelude::*;

use super::{
    Bounds, Cluster, ClusterBlock, Clusters, Cone, Geometry, Primitive, SecondUv, Vertex,
    VertexColor, cluster::Extent, cores::Cores, geometry::is_direction, plan::Plan, unpack_corners,
};
use crate::simd::{LANES, Words};

/// Clusters whose memory is there, but not yet their contents.
pub(super) struct Assembly<'a> {
    geometry: &'a Geometry,
    plans: &'a [Plan],
    with_cones: bool,
    clusters: Clusters,
    /// One for each cluster.
    shapes: Vec<Shape>,
}

#[derive(Clone, Copy)]
struct Shape {
    /// Absent if no vertex is finite.
    bounds: Option<Bounds>,
    cone: Cone<f32>,
}

impl<'a> Assembly<'a> {
    pub fn new(geometry: &'a Geometry, plans: &'a [Plan], with_cones: bool, cores: Cores) -> Self {
        let [lines, vertices] = [0, 1].map(|what| plans.iter().map(|plan| plan.size()[what]).sum());
        let count = plans.iter().map(|plan| plan.clusters.len()).sum();
        let clusters = Clusters {
            primitive: geometry.primitive(),
            blocks: Vec::new(),
            lines: cores.zeroed(lines),
            vertices: cores.zeroed(vertices),
            colors: cores.zeroed(if geometry.colors.is_some() { vertices } else { 0 }),
            second_uvs: cores.zeroed(if geometry.second_uvs.is_some() { vertices } else { 0 }),
            bounds: Bounds::default(),
        };
        let shapes = vec![Shape { bounds: None, cone: Cone::zeroed() }; count];

        Self { geometry, plans, with_cones, clusters, shapes }
    }

    /// Clusters of the geometry as it is.
    pub fn build(
        geometry: &'a Geometry,
        plans: &'a [Plan],
        with_cones: bool,
        cores: Cores,
    ) -> Clusters {
        let mut assembly = Self::new(geometry, plans, with_cones, cores);
        let shares: Vec<_> = assembly.shares().collect();
        shares.into_par_iter().with_min_len(cores.job_size(1)).for_each(|share| {
            share.fill(|index| [geometry.positions[index].into(), geometry.normal(index)]);
        });
        assembly.finish()
    }

    /// One for each plan.
    pub fn shares(&mut self) -> impl Iterator<Item = Share<'_>> {
        /// The first `count` items, or none of an attribute that is absent.
        fn take<'s, T>(items: &mut &'s mut [T], count: usize) -> &'s mut [T] {
            items.split_off_mut(..count).unwrap_or_default()
        }
        let Clusters { lines, vertices, colors, second_uvs, .. } = &mut self.clusters;
        let mut rest = (&mut lines[..], &mut vertices[..], &mut colors[..], &mut second_uvs[..]);
        let (geometry, with_cones, mut shapes) =
            (self.geometry, self.with_cones, &mut self.shapes[..]);
        self.plans.iter().map(move |plan| {
            let [line_count, vertex_count] = plan.size();
            Share {
                geometry,
                plan,
                with_cones,
                lines: take(&mut rest.0, line_count),
                vertices: take(&mut rest.1, vertex_count),
                colors: take(&mut rest.2, vertex_count),
                second_uvs: take(&mut rest.3, vertex_count),
                shapes: take(&mut shapes, plan.clusters.len()),
            }
        })
    }

    pub fn finish(self) -> Clusters {
        let mut blocks = vec![ClusterBlock::empty(); self.shapes.len().div_ceil(LANES)];
        let (mut shapes, mut start) = (self.shapes.iter().enumerate(), [0; 2]);
        for plan in self.plans {
            for (&(mut cluster), (index, shape)) in plan.clusters.iter().zip(&mut shapes) {
                cluster.first_line += start[0] as u32;
                cluster.first_vertex += start[1] as u32;
                let [centre, reach] = shape.bounds.unwrap_or_default().centre_and_reach();
                let extent = Extent { centre, reach, cone: shape.cone };
                blocks[index / LANES].set(index % LANES, cluster, extent);
            }
            start = [0, 1].map(|what| start[what] + plan.size()[what]);
        }
        let bounds = self.shapes.iter().filter_map(|shape| shape.bounds).reduce(Bounds::union);
        Clusters { blocks, bounds: bounds.unwrap_or_default(), ..self.clusters }
    }
}

/// The memory of one plan's clusters.
pub(super) struct Share<'a> {
    geometry: &'a Geometry,
    plan: &'a Plan,
    with_cones: bool,
    lines: &'a mut [Words],
    vertices: &'a mut [Vertex],
    colors: &'a mut [VertexColor],
    second_uvs: &'a mut [SecondUv],
    shapes: &'a mut [Shape],
}

impl Share<'_> {
    /// Fills it with the position and the normal that `moved` gives for each index.
    pub fn fill(self, moved: impl Fn(usize) -> [Vec3; 2]) {
        for (vertex, &index) in self.vertices.iter_mut().zip(&self.plan.vertices) {
            let [position, normal] = moved(index as usize);
            (vertex.position, vertex.normal) = (position.into(), normal.into());
        }
        self.complete();
    }

    /// Everything but the positions and the normals, apart so that it is compiled once.
    fn complete(mut self) {
        self.copy_attributes();
        let mut primitives = &self.plan.primitives[..];
        for (cluster, shape) in self.plan.clusters.iter().zip(self.shapes) {
            let count = cluster.triangle_count as usize;
            let primitives = primitives.split_off(..count).expect("the plan counted them");
            let vertices = &self.vertices[cluster.vertices()];
            write_lines(cluster, vertices, primitives, &mut self.lines[cluster.lines()]);
            shape.bounds = Bounds::around_finite(vertices.iter().map(|it| it.position.into()));
            if let Some(bounds) = shape.bounds.filter(|_| self.with_cones) {
                let triangles = primitives.iter().map(|&[corners, _]| {
                    unpack_corners(corners).map(|corner| vertices[corner].position.into())
                });
                shape.cone = Cone::around(triangles, bounds.centre_and_reach()[0].into());
            }
        }
    }

    fn copy_attributes(&mut self) {
        let geometry = self.geometry;
        let indices = || self.plan.vertices.iter().map(|&index| index as usize);
        // A stroke has no face to take a normal from.
        let missing =
            if geometry.primitive() == Primitive::Triangle { Vec3::ZERO } else { Vec3::Y };
        for (vertex, index) in self.vertices.iter_mut().zip(indices()) {
            if !(is_direction(geometry.normal(index)) && is_direction(vertex.normal.into())) {
                vertex.normal = missing.into();
            }
            vertex.uv = geometry.uvs.as_ref().map_or([0.0; 2], |uvs| uvs[index]);
        }
        if let Some(colors) = &geometry.colors {
            self.colors.iter_mut().zip(indices()).for_each(|(to, index)| to.0 = colors[index]);
        }
        if let Some(uvs) = &geometry.second_uvs {
            for (to, index) in self.second_uvs.iter_mut().zip(indices()) {
                to.0[..2].copy_from_slice(&uvs[index]);
            }
        }
    }
}

/// Spare lanes stay zero, which as corners is a triangle with no area.
fn write_lines(
    cluster: &Cluster,
    vertices: &[Vertex],
    primitives: &[[u32; 2]],
    lines: &mut [Words],
) {
    let (positions, rest) = lines.split_at_mut(3 * cluster.vertex_lines());
    for (axis, lines) in positions.chunks_mut(cluster.vertex_lines()).enumerate() {
        let values: &mut [f32] = bytemuck::cast_slice_mut(lines);
        values.iter_mut().zip(vertices).for_each(|(to, vertex)| *to = vertex.position[axis]);
    }
    for (word, lines) in rest.chunks_mut(cluster.triangle_lines()).enumerate() {
        let words: &mut [u32] = bytemuck::cast_slice_mut(lines);
        words.iter_mut().zip(primitives).for_each(|(to, primitive)| *to = primitive[word]);
    }
}

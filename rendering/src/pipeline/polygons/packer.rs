//! From clusters in view to the contents of PolygonPacks.

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::Spe;

use super::{
    clip::{ClipVertex, Polygon},
    placement::Placement,
    project::{homogeneous, project, snap},
    select::{NEEDS_CLIPPING, select},
    strokes::{self, Group, Pen},
    triangle_list::TriangleList,
    writer::{Output, Writer},
};
use crate::{
    mesh::{Cluster, pack_corners, unpack_corners},
    pipeline::{TaskResult, View},
    simd::*,
};

/// Vertices on screen, and the triangles between them that were kept.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Polygons {
    screen: [Words; 3 * Cluster::MAX_VERTICES / LANES],
    selection: TriangleList,
}

pub(super) struct Packer<'a> {
    view: &'a View,
    cluster: &'a mut Polygons,
    /// A part of the cluster, while clipping.
    piece: &'a mut Polygons,
    pub writer: Writer<'a>,
}

impl<'a> Packer<'a> {
    pub fn new(spe: &'a Spe, view: &'a View, output: Output<'a>) -> TaskResult<Self> {
        let writer = Writer::new(spe, output)?;
        Ok(Self { view, cluster: spe.alloc_one()?, piece: spe.alloc_one()?, writer })
    }

    /// Gives each group of 16 a pack of its own.
    #[simd]
    pub fn pack_strokes<S: Simd>(
        &mut self,
        simd: S,
        placement: &Placement,
        pen: Pen,
        cluster: &Cluster,
        lines: &[Words],
    ) {
        let (writer, Polygons { screen: corners, selection }) =
            (&mut self.writer, &mut *self.piece);
        let ([positions, _, sources], screen) = (cluster.split(lines), &mut self.cluster.screen);
        project(simd, self.view, placement, positions, screen);
        (writer.pack.vertex_lines, writer.pack.clipped_corners) = (strokes::CORNER_LINES as u8, 0);
        for (index, sources) in sources.iter().enumerate() {
            let (first_line, count) =
                (index * pen.primitive.ends(), cluster.triangle_count as usize - index * LANES);
            pen.outline(
                simd,
                self.view,
                placement,
                &Group { positions, screen, first_line, count },
                corners,
            );
            writer.pack.first_vertex = cluster.first_vertex + (first_line * LANES) as u32;
            let mut orders = Default::default();
            let triangles = pen.triangles(sources.load(simd), &mut orders);
            let (count, _) = select(
                simd,
                selection,
                self.view,
                writer.pack,
                corners,
                triangles,
                writer.first_order,
            );
            if count > 0 {
                writer.write(simd, corners, selection, count);
            }
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn pack_triangles<S: Simd>(
        &mut self,
        simd: S,
        placement: &Placement,
        cluster: &Cluster,
        lines: &[Words],
    ) {
        let (writer, Polygons { screen, selection }) = (&mut self.writer, &mut *self.cluster);
        writer.pack.first_vertex = cluster.first_vertex;
        writer.pack.vertex_lines = cluster.vertex_lines() as u8;
        writer.pack.clipped_corners = 0;
        let [positions, corners, sources] = cluster.split(lines);
        project(simd, self.view, placement, positions, screen);
        let triangles = [corners, sources];
        match select(simd, selection, self.view, writer.pack, screen, triangles, writer.first_order)
        {
            (0, _) => {}
            (count, false) => writer.write(simd, screen, selection, count),
            (count, true) => self.pack_with_clipping(simd, placement, positions, count),
        }
    }

    /// Gives each clipped triangle a pack of its own, and each run between them one, in order.
    #[simd]
    #[cold]
    fn pack_with_clipping<S: Simd>(
        &mut self,
        simd: S,
        placement: &Placement,
        positions: &[Words],
        count: usize,
    ) {
        let lines = positions.len() / 3;
        let mut run_start = 0;
        for index in 0..=count {
            let (corners, order) = self.cluster.selection.triangle(index);
            if index < count && corners & NEEDS_CLIPPING == 0 {
                continue;
            }
            if run_start < index {
                (self.writer.pack.vertex_lines, self.writer.pack.clipped_corners) =
                    (lines as u8, 0);
                self.piece.selection.copy_from(&self.cluster.selection, run_start..index);
                self.writer.write(
                    simd,
                    &self.cluster.screen,
                    &self.piece.selection,
                    index - run_start,
                );
            }
            run_start = index + 1;
            if index < count {
                let mut triangle = [ClipVertex::default(); 3];
                for (corner, vertex) in triangle.iter_mut().zip(unpack_corners(corners)) {
                    let values = homogeneous(simd, placement, positions, vertex / LANES);
                    corner.homogeneous = values.map(|value| value[vertex % LANES].into());
                    corner.original = Some(vertex);
                }
                self.writer.pack.clipped_corners = corners & !NEEDS_CLIPPING;
                self.pack_polygon(simd, &Polygon::clip(triangle), placement.near, lines, order);
            }
        }
    }

    /// Packs a clipped triangle as a fan.
    #[cfg_attr(optimized, inline(always))]
    fn pack_polygon<S: Simd>(
        &mut self,
        simd: S,
        polygon: &Polygon,
        near: f32,
        cluster_lines: usize,
        order: u32,
    ) {
        let Polygons { screen, selection } = &mut *self.piece;
        let (mut projected, mut fan) = ([Floats::default(); 3], Words::default());
        for (lane, corner) in polygon.corners().iter().enumerate() {
            let Some(point) = corner.project(near) else { return };
            (0..3).for_each(|axis| projected[axis].0[lane] = point[axis]);
            if lane >= 2 {
                fan.0[lane - 2] = pack_corners([0, lane as u8 - 1, lane as u8]);
            }
        }
        for axis in 0..2 {
            screen[axis].store(snap(projected[axis].load(simd), self.view.centre[axis]).bitcast());
        }
        screen[2] = bytemuck::cast(projected[2]);
        // Unclipped neighbours use the cluster's own vertices, and must meet these exactly.
        for (lane, corner) in polygon.corners().iter().enumerate() {
            let Some(vertex) = corner.original else { continue };
            let value = |axis: usize| {
                self.cluster.screen[axis * cluster_lines + vertex / LANES].0[vertex % LANES]
            };
            if !f32::from_bits(value(0)).is_nan() {
                (0..3).for_each(|axis| screen[axis].0[lane] = value(axis));
            }
        }
        self.writer.pack.vertex_lines = 1;
        let triangles: [&[Words]; 2] = [&[fan], &[Words::default()]];
        let (count, _) =
            select(simd, selection, self.view, self.writer.pack, screen, triangles, order);
        if count > 0 {
            self.writer.write(simd, screen, selection, count);
        }
    }
}

//! From clusters in view to PolygonPacks in main memory.

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::{EaMut, EaVec, Spe};

use super::{
    clip::{ClipVertex, Polygon},
    placement::{Placement, normal_rows},
    project::{homogeneous, project, snap},
    select::{NEEDS_CLIPPING, select},
    strokes::{self, Group, Pen},
    subject::Treatment,
    triangle_list::TriangleList,
};
use crate::{
    Object, Space,
    draw_list::{Part, SurfaceAlpha},
    mesh::{Cluster, Primitive, unpack_corners},
    pipeline::{
        BAND_ROWS, TaskResult, View,
        polygon_pack::{Batch, Instance, InstanceId, Mapping, PolygonPack, Rows, SortKey, Summary},
        view::Form,
    },
    simd::*,
};

/// The addresses of an empty [`Batch`].
pub(crate) struct Output<'a> {
    index: usize,
    summary: EaMut<'a, [Summary]>,
    solid: EaVec<'a, PolygonPack>,
    blended: EaVec<'a, PolygonPack>,
    lines: EaVec<'a, Words>,
    instances: EaVec<'a, Instance>,
}

impl<'a> Output<'a> {
    pub fn new(index: usize, batch: &'a mut Batch) -> Self {
        fn emptied<T>(vector: &mut Vec<T>) -> EaVec<'_, T> {
            vector.clear();
            EaVec::new(vector)
        }
        Self {
            index,
            summary: EaMut::new(std::slice::from_mut(&mut batch.summary)),
            solid: emptied(&mut batch.solid),
            blended: emptied(&mut batch.blended),
            lines: emptied(&mut batch.lines),
            instances: emptied(&mut batch.instances),
        }
    }
}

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
    writer: Writer<'a>,
}

/// The current object's headers, and where they go.
struct Writer<'a> {
    spe: &'a Spe,
    output: Output<'a>,
    summary: &'a mut Summary,
    instance: &'a mut Instance,
    pack: &'a mut PolygonPack,
    first_order: u32,
    /// What the packs are sorted by: a blended object's distance, or else each cluster's.
    distance: f32,
}

impl<'a> Packer<'a> {
    pub fn new(spe: &'a Spe, view: &'a View, output: Output<'a>) -> TaskResult<Self> {
        let summary = spe.alloc_one()?;
        *summary = Summary { rows: Rows::NONE, ..Summary::default() };
        let (instance, pack) = (spe.alloc_one()?, spe.alloc_one()?);
        let writer = Writer { spe, output, summary, instance, pack, first_order: 0, distance: 0.0 };
        Ok(Self { view, cluster: spe.alloc_one()?, piece: spe.alloc_one()?, writer })
    }

    pub fn finish(self, hidden_triangles: u32) {
        let Writer { spe, output, summary, .. } = self.writer;
        summary.hidden_triangles = hidden_triangles;
        spe.put(std::slice::from_ref(summary), output.summary);
    }

    /// Returns whether the object is mirrored.
    #[inline(always)]
    pub fn begin_object(
        &mut self,
        object: &Object,
        part: &Part,
        placement: &Placement,
        Treatment { alpha, two_sided, set, primitive }: Treatment,
        first_order: u32,
    ) -> bool {
        let (to_world, mirrored) = normal_rows(object);
        let to_screen =
            each!(form in [Form::X, Form::Y, Form::W] => placement.forms.coefficients(form));
        let writer = &mut self.writer;
        *writer.instance = Instance {
            mapping: Mapping { to_screen, to_world, texture_size: part.texture_size },
            part: object.part,
            surface: part.surface,
            object_id: object.id,
            opacity: object.opacity,
            alpha,
            set,
            corner_mask: primitive.corner_mask(),
            padding: [0; 2],
        };
        writer.pack.instance = InstanceId::NONE;
        writer.pack.two_sided = two_sided.into();
        // A stroke is outlined on screen, where it always faces the camera.
        writer.pack.mirrored = (mirrored && primitive == Primitive::Triangle).into();
        writer.first_order = first_order;
        let ([a, b, c, constant], [x, y, z]) =
            (placement.forms.coefficients(Form::Near), part.centre);
        writer.distance = match part.space() {
            Space::World => a * x + b * y + c * z + constant,
            Space::Backdrop => f32::INFINITY,
            Space::Overlay => f32::NEG_INFINITY,
        };
        mirrored
    }

    /// Says how far away the next cluster is.
    #[inline(always)]
    pub fn set_distance(&mut self, distance: f32) {
        if self.writer.instance.alpha != SurfaceAlpha::BLEND {
            self.writer.distance = distance;
        }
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
            let triangles: [&[Words]; 2] =
                [&strokes::TRIANGLES, &strokes::triangle_orders(sources.load(simd))];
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

    #[inline(always)]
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
    #[inline(always)]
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
                fan.0[lane - 2] = (lane as u32 - 1) << 6 | (lane as u32) << 12;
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

impl Writer<'_> {
    #[inline(always)]
    fn write<S: Simd>(
        &mut self,
        simd: S,
        screen: &[Words],
        selection: &TriangleList,
        count: usize,
    ) {
        let Self { spe, output, pack, instance, summary, .. } = self;
        if pack.instance == InstanceId::NONE {
            let index = spe.append(std::slice::from_ref(*instance), &mut output.instances);
            pack.instance = InstanceId::new(output.index, index);
        }
        pack.triangle_count = count as u8;
        pack.key = SortKey::new(instance.alpha, self.distance, selection.orders[0].0[0]);
        pack.rows = rows_of(simd, &selection.rows, count);
        let vertices = &screen[..3 * usize::from(pack.vertex_lines)];
        pack.first_line = spe.append(vertices, &mut output.lines) as u32;
        for words in [&selection.corners, &selection.orders, &selection.rows] {
            spe.append(&words[..pack.triangle_lines()], &mut output.lines);
        }
        let blended = instance.alpha == SurfaceAlpha::BLEND;
        let packs = if blended { &mut output.blended } else { &mut output.solid };
        spe.append(std::slice::from_ref(*pack), packs);

        summary.rows = summary.rows.union(pack.rows);
        let bands = usize::from(pack.rows.bottom - pack.rows.top) / BAND_ROWS;
        summary.triangle_bands += (count + bands * count.isqrt()) as u32;
    }
}

/// The rows that any of the first `count` triangles touches.
#[inline(always)]
fn rows_of<S: Simd>(simd: S, rows: &[Words], count: usize) -> Rows {
    // With the bottoms inverted, one minimum finds both ends.
    const BOTTOM: u32 = 0xffff_0000;
    let none = u32x16::splat(simd, u32::MAX);
    let mut least: u16x32<S> = none.bitcast();
    for (line, rows) in rows[..count.div_ceil(LANES)].iter().enumerate() {
        let used = mask32x16::from_bitmask(simd, first_lanes(count - line * LANES));
        least = least.min(used.select(rows.load(simd) ^ BOTTOM, none).bitcast::<u16x32<S>>());
    }
    let (low, high) = least.split();
    let (low, high) = low.min(high).split();
    let least = low.min(high);
    let (tops, bottoms) = least.deinterleave(least);
    Rows { top: smallest(tops), bottom: !smallest(bottoms) }
}

//! Sending PolygonPacks to main memory, with their headers and their objects.

use cerium_taskmanager::spe_sim::{EaMut, EaVec, Spe};

use super::{
    placement::{Placement, normal_rows},
    subject::Treatment,
    triangle_list::TriangleList,
};
use crate::{
    Object, Space,
    draw_list::{Part, SurfaceAlpha},
    mesh::Primitive,
    pipeline::{
        TaskResult,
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

/// The current object's headers, and where they go.
pub(super) struct Writer<'a> {
    spe: &'a Spe,
    output: Output<'a>,
    summary: &'a mut Summary,
    instance: &'a mut Instance,
    pub pack: &'a mut PolygonPack,
    pub first_order: u32,
    /// What the packs are sorted by: a blended object's distance, or else each cluster's.
    distance: f32,
}

impl<'a> Writer<'a> {
    pub fn new(spe: &'a Spe, output: Output<'a>) -> TaskResult<Self> {
        let summary = spe.alloc_one()?;
        *summary = Summary { rows: Rows::NONE, ..Summary::default() };
        let (instance, pack) = (spe.alloc_one()?, spe.alloc_one()?);
        Ok(Self { spe, output, summary, instance, pack, first_order: 0, distance: 0.0 })
    }

    pub fn finish(self, hidden_triangles: u32) {
        let Writer { spe, output, summary, .. } = self;
        summary.hidden_triangles = hidden_triangles;
        spe.put(std::slice::from_ref(summary), output.summary);
    }

    /// Returns whether the object is mirrored.
    #[cfg_attr(optimized, inline(always))]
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
        *self.instance = Instance {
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
        self.pack.instance = InstanceId::NONE;
        // A stroke is outlined on screen, where it always faces the camera.
        self.pack.flags = u16::from(two_sided) * PolygonPack::TWO_SIDED
            + u16::from(mirrored && primitive == Primitive::Triangle) * PolygonPack::MIRRORED
            + u16::from(primitive == Primitive::Point) * PolygonPack::SQUARES;
        self.first_order = first_order;
        let ([a, b, c, constant], [x, y, z]) =
            (placement.forms.coefficients(Form::Near), part.centre);
        self.distance = match part.space() {
            Space::World => a * x + b * y + c * z + constant,
            Space::Backdrop => f32::INFINITY,
            Space::Overlay => f32::NEG_INFINITY,
        };
        mirrored
    }

    /// Says how far away the next cluster is.
    #[cfg_attr(optimized, inline(always))]
    pub fn set_distance(&mut self, distance: f32) {
        if self.instance.alpha != SurfaceAlpha::BLEND {
            self.distance = distance;
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn write<S: Simd>(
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
    }
}

/// The rows that any of the first `count` triangles touches.
#[cfg_attr(optimized, inline(always))]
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

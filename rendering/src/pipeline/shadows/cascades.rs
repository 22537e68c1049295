//! A sun's maps: one for each slice of the view, so that near shadows get small texels.

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::{extent::Extent, overlap::overlap, side_for, with_margin};
use crate::{Bounds, Camera, Projection, pipeline::View, shading::ShadowRecord};

const MAX_CASCADES: f32 = 6.0;
/// How many times farther than its start a slice ends, as long as there are cascades to spare.
const DEPTH_RATIO: f32 = 4.0;
const TEXELS_PER_PIXEL: f32 = 3.0;
/// A map's width grows in this many steps to each doubling.
const WIDTHS_PER_OCTAVE: f32 = 8.0;

/// The cascades' cameras, from the nearest, and the side of their maps.
pub(super) fn fit(
    direction: Vec3,
    extent: &Extent,
    view: &View,
    pixels: f32,
) -> (Vec<Camera>, u32) {
    let along_axis = |point: &Vec3| Vec3::splat((*point - view.eye).dot(view.steps[2]));
    let visible = overlap(view, extent.distances, &extent.seen);
    let Some(range) = Bounds::around_finite(visible.iter().map(along_axis)) else {
        return (Vec::new(), 0);
    };
    let (nearest, farthest) =
        (range.min.x - range.min.x.abs() * 1e-3, range.max.x + range.max.x.abs() * 1e-3);
    let perspective = !view.projection.is_orthographic();
    let ratio = if perspective { (farthest / extent.nearest_detail).max(1.0) } else { 1.0 };
    let count = (libm::logf(ratio) / libm::logf(DEPTH_RATIO)).ceil().clamp(1.0, MAX_CASCADES);
    let side = side_for(TEXELS_PER_PIXEL * pixels / count);

    let back = -direction.normalize_or(Vec3::NEG_Y);
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    let axes = Mat3::from_cols(right, back.cross(right), back);
    let from_light =
        |points: &[Vec3]| Bounds::around_finite(points.iter().map(|&it| axes.transpose() * it));
    let highest = from_light(&extent.all.corners()).unwrap_or_default().max.z;

    let end = |index: u32| match index {
        0 => nearest,
        _ => farthest * libm::powf(ratio, index as f32 / count - 1.0),
    };
    let camera = |index| {
        let slice = from_light(&overlap(view, [end(index), end(index + 1)], &extent.seen))?;
        let (centre, width) = steady(slice.min.truncate(), slice.max.truncate(), side);
        let spare = 1.5 * ShadowRecord::FAR_MARGIN * width / side as f32;
        // The camera stands at the slice, where precision is wanted, and also sees behind itself.
        Some(Camera {
            pose: Affine3A::from_mat3_translation(axes, axes * centre.extend(slice.min.z)),
            projection: Projection::Orthographic {
                half_height: width / 2.0,
                near: (slice.min.z - highest) * 1.01 - spare,
                far: spare,
            },
        })
    };
    ((0..count as u32).filter_map(camera).collect(), side)
}

/// The centre and the width of a map around a rectangle. Its texels keep their size and their
/// places as the camera moves, so the edges of shadows do not crawl.
fn steady(min: Vec2, max: Vec2, side: u32) -> (Vec2, f32) {
    let octaves = libm::log2f((max - min).max_element() * with_margin(side));
    let width = libm::exp2f((octaves * WIDTHS_PER_OCTAVE).ceil() / WIDTHS_PER_OCTAVE);
    let texel = width / side as f32;
    (((min + max) / 2.0 / texel).round() * texel, width)
}

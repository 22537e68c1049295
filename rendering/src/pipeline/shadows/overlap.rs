//! Where a slice of the view meets a box.
//!
//! Boxes around each would overlap far too widely where a slanted view meets flat ground.

use glam::{DVec3, DVec4, Vec3, Vec4};

use crate::{
    Bounds,
    pipeline::{Form, View},
};

/// The corners of the overlap, which are where the edges of either body end within the other.
pub(super) fn overlap(view: &View, distances: [f32; 2], bounds: &Bounds) -> Vec<Vec3> {
    let (eye, forward) = (view.eye.as_dvec3(), view.steps[2].as_dvec3());
    let sides = [Form::Left, Form::Right, Form::Top, Form::Bottom];
    let sides = sides.map(|form| Vec4::from(view.forms.coefficients(form)).as_dvec4());
    let ends = [forward.extend((-distances[0]).into()), (-forward).extend(distances[1].into())];
    // Flat bodies get some thickness, or rounding could step over them.
    let hair = f64::from((bounds.max - bounds.min).max_element()) * 1e-9;
    let [least, most] =
        [bounds.min.as_dvec3() - hair, bounds.max.as_dvec3() + hair].map(|it| it - eye);
    let faces = DVec3::AXES.map(|it| [it.extend(-it.dot(least)), (-it).extend(it.dot(most))]);

    let slice = distances.map(|distance| view.corners(distance));
    let bodies = [
        (slice.as_flattened(), faces.as_flattened()),
        (&bounds.corners(), &[&sides[..], &ends].concat()),
    ];
    let mut points = Vec::new();
    for (corners, planes) in bodies {
        // Corners are numbered so that an edge joins two that differ in one bit.
        for (from, bit) in (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, bit))) {
            if from & bit == 0 {
                let edge = [from, from | bit].map(|index| corners[index].as_dvec3() - eye);
                points.extend(
                    clip(edge, planes).into_iter().flatten().map(|it| (it + eye).as_vec3()),
                );
            }
        }
    }
    points
}

/// The part of an edge on the positive side of every plane.
fn clip([from, to]: [DVec3; 2], planes: &[DVec4]) -> Option<[DVec3; 2]> {
    let (mut start, mut end) = (0.0_f64, 1.0_f64);
    for plane in planes {
        let [a, b] = [from, to].map(|point| plane.dot(point.extend(1.0)));
        match (a < 0.0, b < 0.0) {
            (true, true) => return None,
            (true, false) => start = start.max(a / (a - b)),
            (false, true) => end = end.min(a / (a - b)),
            (false, false) => {}
        }
    }
    (start <= end).then(|| [from.lerp(to, start), from.lerp(to, end)])
}

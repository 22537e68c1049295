//! Attribute planes, built for 16 visible triangles at a time.
//!
//! A corner's weight at a pixel, divided by W, is affine on screen, and its plane is the cross
//! product of the other two corners' (X, Y, W). That needs no division by any corner's W, so it
//! holds for corners behind the camera too, and clipping makes no new attributes.

use bytemuck::{Pod, Zeroable};

use super::{fetch::Fetched, tangents::Tangents};
use crate::{
    pipeline::{View, polygon_pack::Mapping, triangle::Triangle},
    shading::Needs,
    simd::*,
};

/// A function of the pixel in each lane: its slope per column and per row, and its value in the
/// top row of the triangle's [anchor](crate::pipeline::triangle::Triangles::anchors) column.
pub(super) type Plane = [Floats; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Planes {
    /// What the other planes are divided by, to correct for perspective.
    pub weight: Plane,
    pub uvs: [UvPlanes; 2],
    pub normal: [Plane; 3],
    pub color: [Plane; 4],
    pub tangents: Tangents,
}

/// The planes of one set of texture coordinates.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct UvPlanes {
    /// Less the first corner's. Differences keep their precision far from the origin.
    pub uv: [Plane; 2],
    pub first: [Floats; 2],
    /// By the quotient rule, the square of the texels crossed in a step to the right is a quadratic
    /// in the row over the fourth power of the weight, and for a step down one in the column.
    /// These are the two quadratics, highest power first.
    pub footprint: [[Floats; 3]; 2],
}

impl UvPlanes {
    #[cfg_attr(optimized, inline(always))]
    fn build<S: Simd>(
        &mut self,
        corners: [Triple<S>; 2],
        weights: &[Triple<S>; 3],
        weight: Triple<S>,
        texture_size: &[Floats; 2],
    ) {
        let [u, v] = each!(axis in [0, 1] => {
            let [a, b, c] = corners[axis];
            self.first[axis].store(a);
            each!(term in [0, 1, 2] => {
                let value = (b - a).fma(weights[1][term], (c - a) * weights[2][term]);
                self.uv[axis][term].store(value);
                value * texture_size[axis].load(a.simd)
            })
        });
        // The cross product with the weight holds all the numerators of the derivatives.
        let (u, v) = (cross(u, weight), cross(v, weight));
        let [across, down] = &mut self.footprint;
        for (quadratic, term) in [(across, 1), (down, 0)] {
            quadratic[0].store(u[2].fma(u[2], v[2] * v[2]));
            quadratic[1].store(u[2].fma(u[term], v[2] * v[term]) * -2.0);
            quadratic[2].store(u[term].fma(u[term], v[term] * v[term]));
        }
    }
}

impl Planes {
    /// Builds the planes of fetched triangles, in the region whose top left pixel is `origin`.
    #[simd]
    pub fn build<S: Simd>(
        &mut self,
        simd: S,
        fetched: &Fetched,
        needs: Needs,
        view: &View,
        origin: [usize; 2],
    ) {
        let mapping = &fetched.mapping;
        let mut corners = each!(corner in [0, 1, 2] => fields(simd, &fetched.vertices[corner]));
        if needs.normal {
            crate::mesh::fill_in_flat_normals(&mut corners);
        }
        let left = fetched.anchor.load(simd) + (origin[0] as f32 - view.centre[0]);
        let top = f32x16::splat(simd, origin[1] as f32 - view.centre[1]);
        let weights = corner_weights(mapping, &corners, [left, top]);

        let weight =
            each!(term in [0, 1, 2] => weights[0][term] + weights[1][term] + weights[2][term]);
        store_all(&mut self.weight, weight);
        let uvs = each!(axis in [6, 7] => each!(corner in [0, 1, 2] => corners[corner][axis]));
        if needs.uv {
            self.uvs[0].build(uvs, &weights, weight, &mapping.texture_size);
        }
        if needs.normal {
            let flip = fetched.flags.load(simd) & Triangle::BACK;
            for axis in 0..3 {
                let [x, y, z]: Triple<S> = each!(column in [0, 1, 2] => {
                    (mapping.to_world[axis][column].load(simd).to_bits() ^ flip).bitcast()
                });
                let values = each!(corner in [&corners[0], &corners[1], &corners[2]] => {
                    x.fma(corner[3], y.fma(corner[4], z * corner[5]))
                });
                set_plane(&mut self.normal[axis], &weights, values);
            }
        }
        let mut second_uvs = uvs;
        if needs.color || needs.second_uv {
            let extras = each!(corner in [0, 1, 2] => fields(simd, &fetched.extras[corner]));
            if needs.color {
                for (channel, plane) in self.color.iter_mut().enumerate() {
                    set_plane(
                        plane,
                        &weights,
                        each!(corner in [0, 1, 2] => extras[corner][channel]),
                    );
                }
            }
            if needs.second_uv {
                second_uvs =
                    each!(axis in [4, 5] => each!(corner in [0, 1, 2] => extras[corner][axis]));
                self.uvs[1].build(second_uvs, &weights, weight, &mapping.texture_size);
            }
        }
        if let Some(second) = needs.tangent {
            let positions =
                each!(corner in [0, 1, 2] => each!(axis in [0, 1, 2] => corners[corner][axis]));
            self.tangents.build(simd, fetched, positions, if second { second_uvs } else { uvs });
        }
    }
}

/// Sixteen records of eight floats, as a vector for each field.
#[cfg_attr(optimized, inline(always))]
fn fields<S: Simd, T: Pod>(simd: S, records: &[T; LANES]) -> [f32x16<S>; 8] {
    let lines: &[Words] = bytemuck::cast_slice(records);
    let fields = to_fields(each!(line in [0, 1, 2, 3, 4, 5, 6, 7] => lines[line].load(simd)));
    each!(field in [0, 1, 2, 3, 4, 5, 6, 7] => fields[field].bitcast())
}

/// The plane of each corner's weight, about the pixel `anchor` from the frame's centre.
#[cfg_attr(optimized, inline(always))]
fn corner_weights<S: Simd>(
    mapping: &Mapping<Floats>,
    corners: &[[f32x16<S>; 8]; 3],
    anchor: [f32x16<S>; 2],
) -> [Triple<S>; 3] {
    let simd = anchor[0].simd;
    let [a, b, c] = each!(corner in [&corners[0], &corners[1], &corners[2]] => {
        let [x, y, w] = each!(form in [0, 1, 2] => {
            let terms = &mapping.to_screen[form];
            let [a, b, c, constant] = each!(term in [0, 1, 2, 3] => terms[term].load(simd));
            corner[0].fma(a, corner[1].fma(b, corner[2].fma(c, constant)))
        });
        [(-anchor[0]).fma(w, x), (-anchor[1]).fma(w, y), w]
    });
    // Any common factor cancels out. These two keep the weights near 1 at every scene scale.
    let shrink = 1.0 / (a[2].abs() + b[2].abs() + c[2].abs());
    let [a, b, c] = each!(corner in [a, b, c] => each!(axis in [0, 1, 2] => corner[axis] * shrink));
    let strokes = a[0].simd_eq(c[0]) & a[1].simd_eq(c[1]) & a[2].simd_eq(c[2]);
    let mut weights = [cross(b, c), cross(c, a), cross(a, b)];
    if strokes.any_true() {
        for (weight, along) in
            weights.as_flattened_mut().iter_mut().zip(stroke_weights(a, b).as_flattened())
        {
            *weight = strokes.select(*along, *weight);
        }
    }
    let volume = a[2].fma(weights[0][2], b[2].fma(weights[1][2], c[2] * weights[2][2]));
    let per_volume = 1.0 / volume;
    each!(corner in [0, 1, 2] => each!(term in [0, 1, 2] => weights[corner][term] * per_volume))
}

/// The weights on a line from `a` to `b`, which change only along it. They are those of a triangle
/// whose third corner is infinitely far to the side. A point has only the first.
#[cfg_attr(optimized, inline(always))]
fn stroke_weights<S: Simd>(a: Triple<S>, b: Triple<S>) -> [Triple<S>; 3] {
    let zero = f32x16::splat(a[0].simd, 0.0);
    // Not fused, so that it is exactly zero for a point.
    let [x, y] = each!(axis in [0, 1] => b[axis] * a[2] - a[axis] * b[2]);
    let length = x.abs() + y.abs();
    let (is_line, aside) = (length.is_normal(), [-y / length, x / length, zero]);
    let (line, point) = ([cross(b, aside), cross(aside, a)], [[zero, zero, zero + 1.0], [zero; 3]]);
    let [first, second] = each!(end in [0, 1] => {
        each!(term in [0, 1, 2] => is_line.select(line[end][term], point[end][term]))
    });
    [first, second, [zero; 3]]
}

#[cfg_attr(optimized, inline(always))]
fn set_plane<S: Simd>(plane: &mut Plane, weights: &[Triple<S>; 3], [a, b, c]: Triple<S>) {
    for (term, out) in plane.iter_mut().enumerate() {
        out.store(a.fma(weights[0][term], b.fma(weights[1][term], c * weights[2][term])));
    }
}

//! Plain scalar renderers that share nothing with the pipeline: every triangle at every pixel.

use cerium_rendering::glam::{DVec3, Vec3};

/// A corner on screen, y down, in 256ths of a pixel from the frame's top left corner.
pub type Corner = [i64; 2];

/// The corners' weights at a pixel's centre, if the top-left rule says that it is covered.
pub fn rasterize(triangle: [Corner; 3], x: u32, y: u32) -> Option<[f64; 3]> {
    let centre = [x, y].map(|pixel| i64::from(pixel) * 256 + 128);
    let side = |a: Corner, b: Corner, p: Corner| {
        (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])
    };
    let area = side(triangle[0], triangle[1], triangle[2]);
    let mut weights = [0.0; 3];
    for (corner, weight) in weights.iter_mut().enumerate() {
        let (mut a, mut b) = (triangle[(corner + 1) % 3], triangle[(corner + 2) % 3]);
        if area < 0 {
            (a, b) = (b, a);
        }
        // Clockwise on screen, a left edge runs up and a top edge runs right.
        let owns_edge = b[1] < a[1] || b[1] == a[1] && b[0] > a[0];
        let distance = side(a, b, centre);
        if area == 0 || distance < 0 || distance == 0 && !owns_edge {
            return None;
        }
        *weight = distance as f64 / area.abs() as f64;
    }
    Some(weights)
}

/// Where a ray from the origin meets a triangle's plane.
pub struct Hit {
    /// Along -Z.
    pub distance: f64,
    /// All positive inside the triangle.
    pub weights: DVec3,
}

/// Casts the ray through a point of the frame of a camera with a field of view of 90°.
pub fn cast(triangle: [[f32; 3]; 3], size: [u32; 2], x: f64, y: f64) -> Hit {
    let [half_width, half_height] = size.map(|side| f64::from(side) / 2.0);
    let ray = DVec3::new((x - half_width) / half_height, (half_height - y) / half_height, -1.0);
    let [a, b, c] = triangle.map(|corner| Vec3::from(corner).as_dvec3());
    let volumes = DVec3::new(ray.dot(b.cross(c)), ray.dot(c.cross(a)), ray.dot(a.cross(b)));
    let total = volumes.element_sum();
    Hit { distance: a.dot(b.cross(c)) / total, weights: volumes / total }
}

//! Draco and meshopt, against what their reference encoders were given.

use cerium_rendering::glam::Vec3;

use crate::support::*;

pub const SADDLES: &[&[u8]] = &[
    include_bytes!("samples/saddle-draco.glb"),
    include_bytes!("samples/saddle-meshopt.glb"),
    include_bytes!("samples/saddle-meshopt-khr.glb"),
];

#[test]
fn a_compressed_saddle_keeps_its_shape_normals_and_colours() {
    for file in SADDLES {
        let list = drawn(load("model.glb", file));
        let (geometry, places) = (geometry(&list, 0), world_corners(&list));
        let normals = corners(&geometry, geometry.normals.as_ref().unwrap());
        let colors = corners(&geometry, geometry.colors.as_ref().unwrap());
        for ((place, normal), color) in places.iter().zip(normals).zip(colors) {
            let [x, y, _] = place.map(f32::round);
            assert!(Vec3::from(*place).abs_diff_eq(Vec3::new(x, y, x * y / 4.0), 0.001));
            assert!(Vec3::from(normal).angle_between(Vec3::new(-y, -x, 4.0)) < 0.03);
            assert!(Vec3::from_slice(&color).abs_diff_eq(Vec3::new(x, y, 0.0) / 5.0, 0.01));
        }
        let areas = places.as_chunks().0.iter().map(|triangle| {
            let [a, b, c] = triangle.map(Vec3::from);
            (b - a).cross(c - a).z.round()
        });
        assert!(areas.eq([1.0; 32]));
    }
}

#[test]
fn a_stream_of_zeros_is_named_as_damaged() {
    for file in SADDLES {
        let binary = file.windows(4).position(|kind| kind == b"BIN\0").unwrap() + 4;
        let mut file = file.to_vec();
        file[binary..].fill(0);
        assert_refused(load("model.glb", file), "damaged data");
    }
}

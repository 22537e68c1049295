//! Where the camera stands, checked against geometry.

use cerium::glam::{DAffine3, DMat3, DVec3};
use serde_json::json;

use crate::models::{BLUE, FLAT, FLOOR_STL, RED, square};
use crate::sandbox::Sandbox;

/// The first and last column, and the first and last row, that are not background.
fn extent(pixels: &[[u8; 3]], width: usize) -> [usize; 4] {
    let covered = || (0..pixels.len()).filter(|&index| pixels[index] != BLUE);
    let (columns, rows) = (|| covered().map(|at| at % width), || covered().map(|at| at / width));
    [columns().min(), columns().max(), rows().min(), rows().max()].map(Option::unwrap)
}

#[test]
fn a_camera_of_the_file_is_chosen_by_index_or_name() {
    let mut model = square();
    model["nodes"][2]["name"] = json!("Corner");
    let sandbox = Sandbox::empty();
    sandbox.write("a.gltf", model.to_string());
    let picture = |camera| sandbox.render(&format!("a.gltf --size 2x2 {FLAT} --camera {camera}"));
    assert_eq!(picture("0"), [BLUE, RED, BLUE, BLUE]);
    assert_eq!(picture("1"), [BLUE, BLUE, RED, BLUE]);
    assert_eq!(picture("Corner"), picture("1"));
}

#[test]
fn a_direction_foreshortens_by_its_cosine() {
    let sandbox = Sandbox::new();
    for (options, expected) in [
        ("--azimuth 0 --elevation 0", [5, 94, 5, 94]),
        ("--azimuth -60 --elevation 0 --zoom 0.8889", [30, 69, 10, 89]),
        ("--azimuth 0 --elevation 60 --zoom 0.8889", [10, 89, 30, 69]),
    ] {
        let options = format!("square.gltf --size 100x100 {FLAT} --orthographic {options}");
        assert_eq!(extent(&sandbox.render(&options), 100), expected, "{options}");
    }
}

#[test]
fn a_position_and_a_target_place_the_camera() {
    let sandbox = Sandbox::new();
    // From 2 away, a right angle spans 4, so the square is 10 pixels wide.
    for (options, expected) in [
        ("--camera-position 0.5,0.5,2", [15, 24, 15, 24]),
        ("--camera-position -1,0,2 --camera-target -1,0,0", [30, 39, 10, 19]),
        ("--camera-position 0,0,2 --camera-target 0,0,0 --orthographic", [20, 29, 10, 19]),
    ] {
        let options = format!("square.gltf --size 40x40 {FLAT} --fov 90 {options}");
        assert_eq!(extent(&sandbox.render(&options), 40), expected, "{options}");
    }
}

#[test]
fn opencv_intrinsics_and_pose_are_exact() {
    const WIDTH: usize = 96;
    let [fx, fy, cx, cy] = [110.0, 95.0, 41.3, 37.8];
    let rvec = DVec3::new(2.7, 0.4, -0.3);
    let rotation = DMat3::from_axis_angle(rvec.normalize(), rvec.length());
    let sandbox = Sandbox::empty();
    for (corner, options) in [
        (DVec3::ZERO, "--aa off"),
        (DVec3::new(3.0, -2.0, 1.0), "--aa msaa4 --up +Z"),
        (DVec3::new(500_000.0, 4_000_000.0, 100.0), "--aa ssaa4 --up -X"),
    ] {
        let mut model = square();
        model["nodes"] = json!([{"mesh": 0, "translation": corner.to_array()}]);
        sandbox.write("a.gltf", model.to_string());
        let tvec = DVec3::new(-0.4, 0.3, 2.5) - rotation * corner;
        let rows = [0, 1, 2].map(|row| rotation.row(row).extend(tvec[row]).to_array());
        let to_world = DAffine3::from_mat3_translation(rotation, tvec).inverse();

        for pose in [format!("{rows:?}"), format!("{:?}", [rvec.to_array(), tvec.to_array()])] {
            let camera =
                format!("--intrinsics {fx},{fy},{cx},{cy} --pose {}", pose.replace(' ', ""));
            let outputs = "-o a.png --depth d.npy --normals n.npy";
            sandbox
                .succeed(&format!("render a.gltf --size {WIDTH}x80 {camera} {outputs} {options}"));
            let (depths, normals) =
                (sandbox.array::<f32>("d.npy"), sandbox.array::<[f32; 3]>("n.npy"));
            assert!(depths.iter().filter(|&&depth| depth > 0.0).count() > 1000);
            for (index, (&depth, normal)) in depths.iter().zip(normals).enumerate() {
                let (u, v) = ((index % WIDTH) as f64, (index / WIDTH) as f64);
                let ray = to_world.transform_vector3(DVec3::new((u - cx) / fx, (v - cy) / fy, 1.0));
                let eye = to_world.translation - corner;
                let expected = -eye.z / ray.z;
                let outside = ((eye + expected * ray).truncate() - 0.5).abs().max_element() - 0.5;
                // This margin is a hundredth of a pixel.
                if outside < -2e-4 {
                    assert!((f64::from(depth) - expected).abs() < 2e-4, "{options}: {u}, {v}");
                    assert!(normal[2] > 0.9999, "{options}: {normal:?}");
                } else if outside > 2e-4 {
                    assert_eq!((depth, normal), (0.0, [0.0; 3]), "{options}: {u}, {v}");
                }
            }
        }
    }
}

#[test]
fn an_stl_file_has_z_up_unless_the_user_says_otherwise() {
    let sandbox = Sandbox::empty();
    sandbox.write("floor.stl", FLOOR_STL);
    let covered = |options: &str| {
        let options = format!("floor.stl --size 20x20 {FLAT} --orthographic --azimuth 0 {options}");
        let pixels = sandbox.render(&options);
        [pixels[16 * 20 + 3], pixels[3 * 20 + 16]].map(|pixel| pixel != BLUE)
    };
    // Either way the right angle is at the bottom left.
    assert_eq!(covered("--elevation 90"), [true, false]);
    assert_eq!(covered("--elevation 0 --up y"), [true, false]);
}

#[test]
fn a_sheet_shows_the_front_at_its_bottom_left() {
    let pixels = Sandbox::new().render(&format!("square.gltf --size 201x201 {FLAT} --views"));
    let quarter = |left: usize, top: usize| -> Vec<_> {
        pixels
            .chunks(201)
            .skip(top)
            .take(100)
            .flat_map(|row| &row[left..][..100])
            .copied()
            .collect()
    };
    // From the top and from the right, a square is seen edge on.
    assert!([quarter(0, 0), quarter(101, 101)].concat().iter().all(|&pixel| pixel == BLUE));
    assert_eq!(quarter(101, 0)[50 * 100 + 50], RED);
    let [left, right, top, bottom] = extent(&quarter(0, 101), 100);
    assert!((right - left).abs_diff(bottom - top) <= 1 && right - left >= 88);
}

#[test]
fn a_model_far_from_the_origin_is_framed_as_one_at_it() {
    let sandbox = Sandbox::empty();
    let picture = |translation: [f32; 3], scale: f32| {
        let mut model = square();
        let scale = [scale; 3];
        model["nodes"] =
            json!([{"children": [1]}, {"mesh": 0, "translation": translation, "scale": scale}]);
        sandbox.write("a.gltf", model.to_string());
        sandbox.render("a.gltf --size 64x64 --aa off")
    };
    let near = picture([0.0; 3], 1.0);
    for (translation, scale) in
        [([6_378_137.0, 4e6, 1e6], 1.0), ([6_378_137.0, 4e6, 1e6], 0.2), ([5e5, 100.0, -54e5], 0.5)]
    {
        let far = picture(translation, scale);
        // Rounding may tip a pixel whose centre is on an edge.
        let changed = near.iter().zip(&far).filter(|(near, far)| near != far).count();
        assert!(changed <= 2, "{changed} pixels differ at {translation:?}");
    }
}

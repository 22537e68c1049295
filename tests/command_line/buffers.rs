//! Depth, ids and normals.

use serde_json::json;

use crate::models::square;
use crate::sandbox::Sandbox;

/// Camera 0 sees the square 5 away in its top right, and a copy 7 away in its bottom left.
fn two_squares(name: &str) -> Sandbox {
    let mut model = square();
    model["nodes"][3] = json!({"mesh": 0, "name": name, "translation": [-1, -1, -2]});
    let sandbox = Sandbox::empty();
    sandbox.write("a.gltf", model.to_string());
    sandbox
}

#[test]
fn arrays_hold_each_pixels_depth_node_and_normal() {
    let name = "a \"far\"\none\u{1b}";
    let sandbox = two_squares(name);
    sandbox
        .succeed("render a.gltf --size 4x2 --camera 0 --depth d.npy --ids i.npy --normals n.npy");
    assert_eq!(sandbox.files(), ["a.gltf", "d.npy", "i.json", "i.npy", "n.npy"]);

    let depths = sandbox.array::<f32>("d.npy");
    let expected = [0., 0., 5., 0., 0., 7., 0., 0.];
    assert!(depths.iter().zip(expected).all(|(a, b)| (a - b).abs() <= b * 1e-6), "{depths:?}");
    let (ids, names) = (sandbox.array::<u32>("i.npy"), sandbox.json("i.json"));
    assert_eq!(ids, [0, 0, ids[2], 0, 0, ids[5], 0, 0]);
    assert_eq!(names, json!({ids[2].to_string(): "Square", ids[5].to_string(): name}));
    assert_eq!(sandbox.array::<[f32; 3]>("n.npy")[1..3], [[0.0; 3], [0.0, 0.0, 1.0]]);

    for (file, element, shape) in [("d", "f4", "2, 4"), ("i", "u4", "2, 4"), ("n", "f4", "2, 4, 3")]
    {
        let file = sandbox.read(&format!("{file}.npy"));
        assert_eq!(file[..10], *b"\x93NUMPY\x01\x00\x76\x00");
        let fields =
            format!("{{'descr': '<{element}', 'fortran_order': False, 'shape': ({shape}), }}");
        assert_eq!(str::from_utf8(&file[10..128]), Ok(&*format!("{fields:117}\n")));
    }
}

#[test]
fn anti_aliasing_changes_no_array() {
    let sandbox = Sandbox::new();
    let arrays = |aa: &str| {
        let outputs = "-o a.png --depth d.npy --ids i.npy --normals n.npy";
        sandbox.succeed(&format!("render universe.xml --size 70x40 {outputs} --aa {aa}"));
        ["d.npy", "i.npy", "n.npy"].map(|name| sandbox.read(name))
    };
    let expected = arrays("off");
    for aa in ["msaa4", "ssaa4", "ssaa16"] {
        assert!(arrays(aa) == expected, "{aa}");
    }
}

#[test]
fn a_blended_surface_counts_from_half_alpha() {
    let sandbox = Sandbox::empty();
    let counts = [0.45, 0.55].map(|alpha| {
        let mut model = square();
        model["materials"][0]["alphaMode"] = json!("BLEND");
        model["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"][3] = json!(alpha);
        sandbox.write("a.gltf", model.to_string());
        sandbox.succeed("render a.gltf --size 2x2 --camera 0 -o a.png --depth d.npy --ids i.npy");
        (sandbox.array::<f32>("d.npy")[1] > 0.0, sandbox.array::<u32>("i.npy")[1] > 0)
    });
    assert_eq!(counts, [(false, false), (true, true)]);
}

#[test]
fn a_png_name_gives_a_picture_to_look_at() {
    let sandbox = two_squares("Far");
    sandbox
        .succeed("render a.gltf --size 2x2 --camera 0 --depth d.png --ids i.png --normals n.png");
    let (black, facing) = ([0; 3], [128, 128, 255]);
    assert_eq!(sandbox.pixels("d.png"), [black, [255; 3], [48; 3], black]);
    assert_eq!(sandbox.pixels("n.png"), [black, facing, facing, black]);
    let ids = sandbox.pixels("i.png");
    assert!(ids[0] == black && ids[1] != black && ids[2] != black && ids[1] != ids[2]);
}

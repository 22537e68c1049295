//! Picture files: their names, their formats and their transparency.

use image::{ImageFormat, RgbaImage};

use crate::models::{BLUE, FLAT, RED};
use crate::sandbox::Sandbox;

/// The picture of the shipped model, on every machine. Change it only when the picture is meant to
/// change, and after looking at it.
const UNIVERSE_HASH: u64 = 0x928c_5455_ea49_1d65;

const PINNED: &str = "--size 320x180 --shading lambert --aa off --shadows off --background 203040";

/// FNV-1a.
fn hash(bytes: &[u8]) -> u64 {
    let stir = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, stir)
}

fn decode(file: &[u8], format: ImageFormat) -> RgbaImage {
    image::load_from_memory_with_format(file, format).unwrap().into_rgba8()
}

#[test]
fn the_shipped_model_has_the_same_picture_everywhere() {
    let sandbox = Sandbox::new();

    for machine in ["--workers 1", "--workers 3 --simd portable", "--memory cell --tile-cache 1"] {
        let found =
            hash(sandbox.render(&format!("universe.xml {PINNED} {machine}")).as_flattened());
        assert_eq!(found, UNIVERSE_HASH, "{machine} gives {found:#x}");
    }
}

/// An encoder may choose its code by the processor, and round differently there.
#[test]
fn lossy_files_have_the_same_bytes_everywhere() {
    let sandbox = Sandbox::new();
    let found = ["jpeg", "gif"].map(|format| {
        hash(&sandbox.succeed(&format!("render universe.xml {PINNED} -o - --format {format}")))
    });
    assert_eq!(found, [0x2f13_00db_feb1_a73e, 0x954d_f2df_7648_05e3], "{found:#x?}");
}

#[test]
fn the_default_picture_is_the_same_on_any_machine() {
    let sandbox = Sandbox::new();
    let [one, other] = ["--workers 1", "--workers 3 --simd portable --memory cell"]
        .map(|machine| sandbox.render(&format!("universe.xml --size 90x50 {machine}")));
    assert!(one == other);
}

#[test]
fn without_options_the_picture_is_named_after_the_model() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("render square.gltf"), (0, "cerium: wrote square.gltf.png\n".into()));
    let picture = decode(&sandbox.read("square.gltf.png"), ImageFormat::Png);
    assert_eq!(picture.dimensions(), (1024, 1024));
    assert_eq!(picture[(512, 512)].0, [255, 0, 0, 255]);
}

#[test]
fn each_format_holds_the_picture() {
    let sandbox = Sandbox::new();
    let render = format!("render universe.xml --size 120x67 {FLAT}");
    sandbox.succeed(&format!("{render} -o a.png"));
    let exact = sandbox.pixels("a.png");
    for (extension, format, most_error) in [
        ("webp", ImageFormat::WebP, 0.0),
        ("JPG", ImageFormat::Jpeg, 3.0),
        ("jpeg", ImageFormat::Jpeg, 3.0),
        ("gif", ImageFormat::Gif, 1.5),
    ] {
        let name = format!("a.{extension}");
        sandbox.succeed(&format!("{render} -o {name}"));
        assert_eq!(image::guess_format(&sandbox.read(&name)).unwrap(), format);
        let (found, exact) = (sandbox.pixels(&name).into_flattened(), exact.as_flattened());
        let error: f64 = found.iter().zip(exact).map(|(a, &b)| f64::from(a.abs_diff(b))).sum();
        assert!(error / exact.len() as f64 <= most_error, "{name} is off by {error}");
        let piped = format!("{render} -o - --format {}", extension.to_lowercase());
        assert!(sandbox.succeed(&piped) == sandbox.read(&name), "{name}");
    }
    assert_eq!(sandbox.pixels("a.gif")[0], BLUE);
}

#[test]
fn a_transparent_background_leaves_no_fringe() {
    let sandbox = Sandbox::new();
    for (name, format) in [("png", ImageFormat::Png), ("webp", ImageFormat::WebP)] {
        let options = "--size 40x40 --aa ssaa16 --background transparent -o -";
        let file = sandbox.succeed(&format!("render square.gltf {options} --format {name}"));
        let picture = decode(&file, format);
        assert_eq!([picture[(0, 0)][3], picture[(20, 20)][3]], [0, 255]);
        let edge: Vec<_> = picture.pixels().filter(|pixel| (1..255).contains(&pixel[3])).collect();
        assert!(edge.len() > 40, "{} pixels are partly covered", edge.len());
        assert!(edge.iter().all(|pixel| pixel.0[..3] == RED), "{edge:?}");
    }
}

#[test]
fn a_texture_is_never_written_over() {
    let sandbox = Sandbox::new();
    sandbox.succeed("render square.gltf --size 4x4 -o cow.png");
    sandbox.write("cow.mtl", "newmtl hide\nmap_Kd cow.png\n");
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    sandbox.write("cow.obj", format!("mtllib cow.mtl\nusemtl hide\n{triangle}"));
    let texture = sandbox.read("cow.png");
    let (status, message) = sandbox.run("render cow.obj --size 8x8 -o ./{model}.png");
    assert!(status == 1 && message.contains("cow.png is an input"), "{message}");
    assert!(sandbox.read("cow.png") == texture);
}

#[test]
#[cfg(unix)]
fn an_output_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    let (link, target) = (sandbox.path("link.png"), sandbox.path("target.png"));
    symlink("target.png", &link).unwrap();
    sandbox.succeed("render square.gltf --size 2x2 -o link.png");
    assert_eq!(sandbox.pixels("target.png").len(), 4);

    std::fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
    sandbox.succeed("render square.gltf --size 3x3 -o link.png");
    assert_eq!(sandbox.pixels("target.png").len(), 9);
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(link.is_symlink());
    assert_eq!(sandbox.files(), ["link.png", "square.gltf", "target.png", "universe.xml"]);
}

#[test]
fn every_encoder_writes_the_same_bytes_on_every_machine() {
    let sandbox = Sandbox::new();
    let options = "universe.xml --size 75x61 --shading lambert --lights none --ambient 1";
    let found = [
        "-o a.png",
        "-o a.png --background transparent",
        "-o a.png --turntable 3",
        "-o a.jpg",
        "-o a.webp",
        "-o a.gif --turntable 3",
        "--depth a.npy",
        "--normals a.npy",
        "--ids a.png",
    ]
    .map(|output| {
        sandbox.succeed(&format!("render {options} {output}"));
        let add = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        sandbox.read(output.split(' ').nth(1).unwrap()).into_iter().fold(0xcbf2_9ce4_8422_2325, add)
    });
    let pinned = [
        0xcfd2_e3f2_2724_c130,
        0x15b2_ee64_7edd_fba5,
        0x32dd_eb4a_5e8e_dc62,
        0x4536_85cd_81d1_2429,
        0x7f13_3259_d717_b73d,
        0x50fc_cce6_0792_5c90,
        0xb6f7_9c19_1ba2_364c,
        0xcae6_5e85_1cdb_5b34,
        0x9bbe_4c1c_0e78_42d2,
    ];
    assert!(found == pinned, "found {found:#018x?}");
}

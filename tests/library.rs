//! The library's own face, and a scene's bytes however it is walked and drawn.

use std::collections::HashSet;

use cerium::output::save_png;
use cerium::prelude::*;
use cerium::rendering::{Outputs, SimdLevel};

fn card(color: [f32; 4]) -> Shape {
    Shape::rectangle(Vec2::ONE, Material { color, unlit: true, ..Material::default() })
}

fn colors(frame: &Frame) -> HashSet<[u8; 4]> {
    frame.pixels().as_chunks().0.iter().copied().collect()
}

#[test]
fn a_still_frames_the_scene_unless_it_has_a_camera() {
    let mut scene = SceneGraph::new();
    assert_eq!(colors(&cerium::render(&mut scene, 9, 9).unwrap()), [[0, 0, 0, 255]].into());

    let node = scene.add_shape(&card([1.0; 4]));
    scene[node].place(Vec3::Z * 50.0);
    let frame = cerium::render(&mut scene, 40, 40).unwrap();
    let white = frame.pixels().as_chunks().0.iter().filter(|&&pixel| pixel == [255; 4]).count();
    assert!((400..1500).contains(&white), "{white} pixels");

    // It looks the other way.
    scene.add_camera(Projection::Perspective { y_fov: 1.0, near: 0.1, far: 99.0 });
    assert_eq!(colors(&cerium::render(&mut scene, 9, 9).unwrap()), [[0, 0, 0, 255]].into());
    assert!(cerium::render(&mut scene, 0, 9).unwrap_err().to_string().contains("0x9"));
}

#[test]
fn a_saved_png_has_the_colours_without_their_alpha_multiplied_in() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut scene) = (folder.path().join("still.png"), SceneGraph::new());
    scene.look.background = [51, 17, 0, 51];
    save_png(&cerium::render(&mut scene, 3, 2).unwrap(), &path).unwrap();
    let expected = image::RgbaImage::from_pixel(3, 2, [255, 85, 0, 51].into());

    let colorless = Frame::with_outputs(3, 2, Outputs::default()).unwrap();
    assert!(save_png(&colorless, &path).unwrap_err().to_string().contains("no colours"));
    assert_eq!(image::open(&path).unwrap().into_rgba8(), expected);
}

#[test]
fn levels_of_detail_and_billboards_give_the_same_bytes_everywhere() {
    let [fine, middle, coarse] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [1.0; 4]].map(card);
    let shape = fine.with_detail_below(0.1, &middle).with_detail_below(0.04, &coarse);
    let mut scene = SceneGraph::new();
    scene.add_camera(Projection::Perspective { y_fov: 1.0, near: 0.1, far: 99.0 });
    for index in 0..3000 {
        let (node, along) = (scene.add_shape(&shape), index as f32);
        let outwards = Vec2::from_angle(along) * (2.0 + along / 300.0);
        scene[node].place(outwards.extend(-8.0 - along / 40.0)).rotate_y(0.4);
        scene[node].faces_camera = index % 2 == 0;
    }
    for memory in [MemoryModel::Direct, MemoryModel::Cell] {
        let levels = SimdLevel::available().into_iter().map(|simd| (2, simd));
        for (workers, simd) in levels.chain([1, 3, 16].map(|workers| (workers, SimdLevel::Auto))) {
            let manager = TaskManager::new(Config { workers, memory }).unwrap();
            let list = scene.snapshot(&manager, &View::new(160, 120)).unwrap();
            let options = RendererOptions { simd, ..RendererOptions::default() };
            let mut frame = Frame::new(160, 120).unwrap();
            Renderer::new(manager, options).unwrap().draw(&list, &mut frame).unwrap();
            assert_eq!(colors(&frame).len(), 4, "three levels and the background");

            let stir =
                |hash: u64, &byte| hash.wrapping_mul(1_000_003).wrapping_add(u64::from(byte));
            let hash = frame.pixels().iter().fold(0, stir);
            assert_eq!(
                hash, 0x8d36_e5a8_576d_e1f6,
                "{hash:#x} from {workers} workers, {simd}, {memory}"
            );
        }
    }
}

//! What is blended over what.

use std::sync::Arc;

use cerium_rendering::{glam::*, *};

use crate::support::*;

const SIZE: [u32; 2] = [8, 8];

fn pane(z: f32) -> Geometry {
    rectangle([0.0; 2], [8.0; 2], z)
}

fn glass(color: [f32; 4]) -> Material {
    Material { alpha: AlphaMode::Blend, ..flat(color) }
}

#[test]
fn objects_blend_from_far_to_near_and_hide_behind_opaque_ones() {
    let things = [
        (pane(-1.0), glass([1.0, 0.0, 0.0, 0.5])),
        (pane(-9.0), glass([1.0, 1.0, 1.0, 1.0])),
        (pane(-5.0), flat([0.0, 0.0, 1.0, 1.0])),
        (pane(-2.0), glass([0.0, 1.0, 0.0, 0.5])),
    ];
    let frame = draw(&list_of(pixel_camera(SIZE), things), SIZE);
    colors(&frame).iter().for_each(|&color| assert_near(color, [127.5, 63.75, 63.75], 1.0));
    assert!(frame.ids().iter().all(|&id| id == 3));
}

#[test]
fn a_faded_mesh_blends_in_the_order_of_its_triangles() {
    // Enough triangles for many clusters, scattered in depth, and every third one clipped.
    let mut random = Random(2);
    let levels: Vec<f32> = (0..300).map(|_| random.between(0.0, 1.0)).collect();
    let triangle = |index: usize| {
        let (z, reach) =
            (random.between(-99.0, -1.0), if index.is_multiple_of(3) { 1e6 } else { 99.0 });
        [[-1.0, -1.0, z], [reach, -1.0, z], [-1.0, 99.0, z]]
    };
    let mut geometry = soup(&(0..300).map(triangle).collect::<Vec<_>>());
    for count in [300, 299, 298, 150] {
        geometry.colors =
            Some(levels.iter().flat_map(|level| [[level * level, 0.0, 0.0, 0.0]; 3]).collect());
        geometry.triangles.truncate(count);
        let mut list = list_of(pixel_camera(SIZE), []);
        add(&mut list, geometry.clone(), flat([1.0; 4]), |part| in_place(part).with_opacity(0.5));
        let expected =
            levels[..count].iter().fold(0.0, |behind, level| (behind + 255.0 * level) / 2.0);
        assert_near(color_at(&draw(&list, SIZE), 3, 3), [expected, 0.0, 0.0], 1.5);
    }
}

#[test]
fn more_blended_objects_than_a_local_store_can_sort_keep_their_order() {
    // Each pixel has its own column of solid panes, so it shows the nearest of them.
    let (size, count) = ([100, 1], 6000);
    let mut parts = Parts::default();
    let mesh = Arc::new(Mesh::new(rectangle([0.0; 2], [1.0; 2], 0.0)).unwrap());
    let [red, green] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]
        .map(|color| parts.add(mesh.clone(), Arc::new(glass(color))));
    let mut list = DrawList::new(pixel_camera(size), Arc::new(parts));
    for shuffled in (0..count).map(|index| index * 2713 % count) {
        let (x, layer) = (shuffled % 100, shuffled / 100);
        let place = Vec3::new(x as f32, 0.0, -1.0 - x as f32 - layer as f32 / 4.0);
        list.push(Object::new(
            if layer == 0 { green } else { red },
            Affine3A::from_translation(place),
        ));
    }
    assert_eq!(colors(&draw(&list, size)), [[0, 255, 0, 255]; 100]);
}

#[test]
fn a_faded_alpha_test_keeps_its_holes() {
    let material =
        textured([2, 1], &[[255, 255, 255, 100], [255, 255, 255, 200]], Sampler::default());
    let material = Material { alpha: AlphaMode::Mask { cutoff: 0.5 }, ..material };
    let mut list = list_of(pixel_camera([2, 1]), []);
    add(&mut list, rectangle([0.0; 2], [2.0, 1.0], -1.0), material, |part| {
        in_place(part).with_opacity(0.25)
    });
    assert_eq!(colors(&draw(&list, [2, 1])), [[0, 0, 0, 255], [64, 64, 64, 255]]);
}

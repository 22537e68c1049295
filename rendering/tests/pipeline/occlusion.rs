//! Hidden things are skipped, and skipping them changes nothing.

use std::sync::Arc;

use cerium_rendering::{glam::*, *};
use cerium_taskmanager::MemoryModel;
use proptest::prelude::*;

use crate::{scenes::*, support::*};

/// A crowd of balls, from 4 to 12 units away.
fn crowd(projection: Projection, random: &mut Random) -> DrawList {
    let mut list = list_of(Camera { pose: Affine3A::IDENTITY, projection }, []);
    let part = Arc::make_mut(&mut list.parts)
        .add(Arc::new(Mesh::new(ball(24, false, random)).unwrap()), Arc::default());
    for id in 100..400 {
        let scale = Affine3A::from_scale(Vec3::splat(random.between(0.03, 0.9)));
        list.push(
            Object::new(
                part,
                Affine3A::from_translation(random.vector(4.0) - Vec3::Z * 8.0) * scale,
            )
            .with_id(id),
        );
    }
    list
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn culling_never_changes_the_picture(seed: u64, orthographic: bool, size in [90..400u32, 50..200u32]) {
        let mut random = Random(seed);
        let mut list = crowd(if orthographic { ORTHOGRAPHIC } else { PERSPECTIVE }, &mut random);
        // Walls with gaps between them, that cut through the crowd and through the near plane.
        for _ in 0..4 {
            let place = random.vector(3.5) - Vec3::Z * 4.0;
            let pose = Affine3A::from_rotation_translation(Quat::from_scaled_axis(random.vector(0.8)), place);
            add(&mut list, rectangle([-3.0; 2], [3.0; 2], 0.0), flat([1.0; 4]), |part| Object::new(part, pose));
        }
        let mut thorough = renderer(2, MemoryModel::Direct, RendererOptions { culling: false, ..RendererOptions::default() });
        prop_assert_eq!(hash(&draw(&list, size)), hash(&draw_with(&mut thorough, &list, size)));
    }

    /// Half a ball has nothing in front to hide what its far side shows by mistake.
    #[test]
    fn normal_cones_never_change_the_picture(seed: u64, orthographic: bool) {
        let mut random = Random(seed);
        let mut bowl = ball(90, false, &mut Random(0));
        bowl.positions = bowl.normals.clone().unwrap();
        bowl.triangles.truncate(8000);
        let projection = if orthographic { ORTHOGRAPHIC } else { PERSPECTIVE };
        let mut list = list_of(Camera { pose: Affine3A::IDENTITY, projection }, []);
        let part = Arc::make_mut(&mut list.parts).add(Arc::new(Mesh::new(bowl).unwrap()), Arc::default());
        for _ in 0..30 {
            let (scale, turn) = (random.vector(1.5), Quat::from_scaled_axis(random.vector(3.0)));
            let place = random.vector(4.0) - Vec3::Z * 5.0;
            list.push(Object::new(part, Affine3A::from_scale_rotation_translation(scale, turn, place)));
        }
        let mut thorough = renderer(2, MemoryModel::Direct, RendererOptions { culling: false, ..RendererOptions::default() });
        prop_assert_eq!(hash(&draw(&list, [400, 300])), hash(&draw_with(&mut thorough, &list, [400, 300])));
    }
}

#[test]
fn what_a_wall_hides_is_never_fetched_and_a_cut_shows_it() {
    let mut renderer = renderer(1, MemoryModel::Cell, RendererOptions::default());
    let mut list = crowd(PERSPECTIVE, &mut Random(1));
    add(&mut list, rectangle([-9.0; 2], [9.0; 2], -2.0), flat([1.0; 4]), in_place);
    let mut draw_counting = |list: &DrawList| {
        renderer.manager().reset_counters();
        (hash(&draw_with(&mut renderer, list, [160, 90])), renderer.manager().counters().bytes_in)
    };
    let (_, hidden_bytes) = draw_counting(&list);
    list.camera.pose = Affine3A::from_translation(Vec3::NEG_Z * 2.1);
    let (picture, seen_bytes) = draw_counting(&list);
    assert!(hidden_bytes < seen_bytes / 8, "{hidden_bytes} against {seen_bytes}");
    assert_eq!(picture, hash(&draw(&list, [160, 90])));
}

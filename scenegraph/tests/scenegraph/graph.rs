//! Editing the tree, walking it, and framing it.

use cerium_rendering::glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use cerium_rendering::{DrawList, Projection};
use cerium_scenegraph::{Error, NodeId, SceneGraph};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

use crate::support::*;

/// A scene of `count` triangles, each a root.
fn triangles(count: usize) -> (SceneGraph, Vec<NodeId>) {
    let library = Gltf::triangle().load().unwrap();
    let mut scene = SceneGraph::new();
    let nodes = (0..count).map(|_| scene.spawn(&library, "triangle").unwrap()).collect();
    (scene, nodes)
}

fn transforms(list: &DrawList) -> Vec<Affine3A> {
    list.objects().map(|object| object.transform()).collect()
}

/// The plain recursive walk. `children[0]` lists the roots, and `children[n + 1]` node `n`'s.
fn reference_walk(
    children: &[Vec<usize>],
    locals: &[Affine3A],
    of: usize,
    above: Option<Affine3A>,
) -> Vec<Affine3A> {
    let mut worlds = Vec::new();
    for &node in &children[of] {
        let world = above.map_or(locals[node], |above| above * locals[node]);
        worlds.push(world);
        worlds.extend(reference_walk(children, locals, node + 1, Some(world)));
    }
    worlds
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_walk_equals_a_recursive_one_to_the_bit(
        picks in prop::collection::vec((any::<Index>(), -1f32..1.0), 1..3000),
        // Parents come from this many nodes before: few make a deep tree, and many a broad one.
        window in prop_oneof![8usize..20, 20usize..3000],
    ) {
        let (mut scene, nodes) = triangles(picks.len());
        let mut children = vec![Vec::new(); picks.len() + 1];
        let mut locals = Vec::new();
        for (node, (pick, angle)) in picks.into_iter().enumerate() {
            let list = node.saturating_sub(pick.index(window));
            children[list].push(node);
            if let Some(parent) = list.checked_sub(1) {
                scene.add_child(nodes[parent], nodes[node]).unwrap();
            }
            let axis = Vec3::new(angle, 1.0, 0.5).normalize();
            let rotation = Quat::from_axis_angle(axis, angle);
            locals.push(Affine3A::from_rotation_translation(rotation, axis));
            scene[nodes[node]].transform = locals[node];
        }
        let expected = reference_walk(&children, &locals, 0, None);
        for workers in [1, 2, 5] {
            prop_assert!(transforms(&draw_list_on(workers, &scene)) == expected);
        }
        prop_assert!(expected.contains(&scene.world_transform(nodes[nodes.len() - 1]).unwrap()));
    }
}

#[test]
fn a_long_chain_is_built_walked_and_removed() {
    const LENGTH: usize = 200_000;
    let (mut scene, nodes) = triangles(LENGTH);
    // One half is joined from the top down, and the other from the bottom up.
    for child in (1..LENGTH / 2).chain((LENGTH / 2..LENGTH).rev()) {
        scene.add_child(nodes[child - 1], nodes[child]).unwrap();
        scene[nodes[child]].transform = Affine3A::from_translation(Vec3::X);
    }
    let list = draw_list_on(2, &scene);
    assert!(transforms(&list).iter().map(|world| world.translation.x as usize).eq(0..LENGTH));
    scene.remove(nodes[1]);
    assert_eq!(draw_list(&scene).objects().count(), 1);
}

#[test]
fn a_long_chain_is_loaded_with_the_light_at_its_end() {
    const LENGTH: usize = 50_000;
    let mut file = Gltf::triangle();
    let links = (1..=LENGTH).map(|next| json!({"children": [next], "translation": [1, 0, 0]}));
    let lamp = json!({"extensions": {"KHR_lights_punctual": {"light": 0}}});
    file.json["nodes"] = links.chain([lamp]).collect();
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point"}]}});
    let kinds: Vec<_> = file.draw_list().lights.iter().map(|light| light.kind).collect();
    let (position, range) = (Vec3::X * LENGTH as f32, f32::INFINITY);
    assert_eq!(kinds, [cerium_rendering::LightKind::Point { position, range }]);
}

#[test]
fn every_change_shows_in_the_next_draw_list() {
    let (mut scene, nodes) = triangles(3);
    let places = |scene: &SceneGraph| -> Vec<f32> {
        transforms(&draw_list(scene)).iter().map(|world| world.translation.x).collect()
    };
    assert_eq!(places(&scene), [0.0; 3]);
    for (&node, x) in nodes.iter().zip([1.0, 10.0, 100.0]) {
        scene[node].transform.translation.x = x;
    }
    assert_eq!(places(&scene), [1.0, 10.0, 100.0]);
    scene.add_child(nodes[2], nodes[0]).unwrap();
    assert_eq!(places(&scene), [10.0, 100.0, 101.0]);
    scene.add_child(nodes[1], nodes[0]).unwrap();
    assert_eq!(places(&scene), [10.0, 11.0, 100.0]);
    scene.remove(nodes[1]);
    assert_eq!(places(&scene), [100.0]);
    scene.spawn_all(&Gltf::triangle().load().unwrap());
    assert_eq!(places(&scene), [100.0, 0.0]);
}

#[test]
fn copies_share_their_parts() {
    let list = draw_list(&triangles(2).0);
    let parts: Vec<_> = list.objects().map(|object| object.part()).collect();
    assert_eq!(parts, [parts[0]; 2]);
}

#[test]
fn cycles_stale_handles_and_unknown_names_are_errors() {
    let (mut scene, nodes) = triangles(3);
    scene.add_child(nodes[0], nodes[1]).unwrap();
    scene.add_child(nodes[1], nodes[2]).unwrap();
    assert!(matches!(scene.add_child(nodes[2], nodes[0]), Err(Error::Cycle)));
    assert!(matches!(scene.add_child(nodes[2], nodes[2]), Err(Error::Cycle)));

    let library = Gltf::triangle().load().unwrap();
    scene.remove(nodes[2]);
    let successor = scene.spawn(&library, "triangle").unwrap();
    scene.remove(nodes[2]);
    assert!(matches!(scene.add_child(successor, nodes[2]), Err(Error::StaleNode)));
    assert!(scene.world_transform(successor).is_ok());
    assert!(matches!(scene.spawn(&library, "square"), Err(Error::UnknownName { .. })));
}

#[test]
fn framing_fills_nine_tenths_of_the_frame_at_any_scale() {
    for (scale, aspect) in [(1.0, 1.0), (1e-12, 3.0), (1e12, 0.25)] {
        let (mut scene, nodes) = triangles(2);
        scene.add_child(nodes[0], nodes[1]).unwrap();
        scene[nodes[0]].transform = Affine3A::from_scale(Vec3::splat(scale));
        scene[nodes[1]].transform = Affine3A::from_translation(Vec3::new(5.0, -2.0, 3.0));

        let camera = scene.framing_camera(aspect).unwrap();
        let Projection::Perspective { y_fov, near, .. } = camera.projection else {
            panic!("{camera:?}")
        };
        let mut reach = Vec2::ZERO;
        for corner in world_corners(&draw_list(&scene)) {
            let seen = camera.pose.inverse().transform_point3(corner.into());
            assert!(-seen.z > near);
            let half_frame = Vec2::new(aspect, 1.0) * (y_fov / 2.0).tan() * -seen.z;
            reach = reach.max((seen.xy() / half_frame).abs());
        }
        assert!((reach.max_element() - 0.9).abs() < 1e-3, "{reach}");
    }
    assert_eq!(SceneGraph::new().framing_camera(1.0), None);
}

#[test]
fn recentering_moves_only_a_remote_scene() {
    for (x, expected) in [(50.0, [50.0, 53.0]), (5e6, [-2.0, 1.0])] {
        let (mut scene, roots) = triangles(2);
        scene[roots[0]].transform = Affine3A::from_translation(Vec3::X * x);
        scene[roots[1]].transform = Affine3A::from_translation(Vec3::X * (x + 3.0));
        scene.recenter();
        assert_eq!([0, 1].map(|at| scene[roots[at]].transform.translation.x), expected);
    }
}

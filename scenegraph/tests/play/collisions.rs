//! The broad phase against all pairs, and contacts against geometry.

use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_4, SQRT_2};

use cerium_rendering::glam::{Quat, Vec3};
use cerium_scenegraph::{Collider, Hit, Input, NodeId, Random, SceneGraph};

use crate::support::*;

type Hits = Vec<(NodeId, Hit)>;

fn add(scene: &mut SceneGraph, at: Vec3, collider: Collider) -> NodeId {
    let node = scene.add_empty();
    scene[node].place(at).set_collider(collider).on_collision(|_, &hit, tick| {
        let own = tick.id;
        tick.update(move |hits: &mut Hits| hits.push((own, hit)));
    });
    node
}

fn hits(scene: &mut SceneGraph, workers: usize) -> Hits {
    scene.set_state(Hits::new());
    scene.step(&manager(workers), Input::default()).unwrap();
    scene.state::<Hits>().clone()
}

/// An upright box with rounded edges: a sphere has only a radius, and a box has none.
struct Rounded {
    node: NodeId,
    center: Vec3,
    half_size: Vec3,
    radius: f32,
    groups: u32,
    watched: u32,
}

#[test]
fn every_overlap_is_reported_once_as_all_pairs_find_it() {
    let worlds = [Vec3::splat(15.0), Vec3::new(60.0, 0.0, 60.0), Vec3::new(0.0, 900.0, 0.0)];
    for (seed, world) in (0..).zip(worlds) {
        let (mut scene, mut random, mut all) = (SceneGraph::new(), Random::new(seed), Vec::new());
        for index in 0..1500 {
            let size = [0.02, 0.3, 1.0, 1.0, 1.0, 2.0][index % 6]
                * if index % 301 == 2 { 30.0 } else { 1.0 };
            let mut vector = || Vec3::from([(); 3].map(|()| random.range(-1.0..1.0)));
            let center = vector() * if index == 7 { Vec3::splat(1e30) } else { world };
            let half_size = if index % 5 < 2 { vector().abs() * size } else { Vec3::ZERO };
            let radius = if index % 5 < 2 { 0.0 } else { random.range(0.0..size) };
            let (groups, watched) = [(1, 3), (2, 1), (4, 1), (1, 0)][random.below(4)];
            let collider = if radius > 0.0 {
                Collider::sphere(radius)
            } else {
                Collider::cuboid(half_size * 2.0)
            };
            let node = add(&mut scene, center, collider.in_groups(groups).watching(watched));
            all.push(Rounded { node, center, half_size, radius, groups, watched });
        }
        add(&mut scene, Vec3::NAN, Collider::sphere(1.0));

        let mut expected = BTreeSet::new();
        for (a, b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            let gap = ((a.center - b.center).abs() - a.half_size - b.half_size).max(Vec3::ZERO);
            if a.node != b.node && a.watched & b.groups != 0 && gap.length() <= a.radius + b.radius
            {
                expected.insert((a.node, b.node));
            }
        }
        assert!(expected.len() > 300, "{}", expected.len());
        for workers in [1, 2, 6] {
            let found = hits(&mut scene, workers).into_iter().map(|(own, hit)| (own, hit.other));
            assert!(found.eq(expected.iter().copied()), "in a world of {world}");
        }
    }
}

#[test]
fn turned_boxes_touch_where_geometry_says() {
    let (cube, ball) = (Collider::cuboid(Vec3::splat(2.0)), Collider::sphere(1.0));
    let (about_y, about_z) = (Quat::from_rotation_y(FRAC_PI_4), Quat::from_rotation_z(FRAC_PI_4));
    let diagonal = Vec3::new(1.0, 1.0, 0.0).normalize();
    for (other, turn, way, touching) in [
        (ball, Quat::IDENTITY, Vec3::X, 1.0 + SQRT_2),
        (ball, Quat::IDENTITY, diagonal, 2.0),
        (cube, Quat::IDENTITY, Vec3::X, 1.0 + SQRT_2),
        // Edge to edge, where no face's normal parts them.
        (cube, about_y, Vec3::X, 2.0 * SQRT_2),
    ] {
        for overlap in [0.01, -0.01] {
            let mut scene = SceneGraph::new();
            let nodes = [
                add(&mut scene, Vec3::ZERO, cube),
                add(&mut scene, way * (touching - overlap), other),
            ];
            scene[nodes[0]].rotate(about_z);
            scene[nodes[1]].rotate(turn);
            let hits = hits(&mut scene, 1);
            assert_eq!(hits.len(), if overlap > 0.0 { 2 } else { 0 });
            for ((_, hit), normal) in hits.into_iter().zip([-way, way]) {
                assert_near(hit.normal, normal.into());
                assert!((hit.depth - overlap).abs() < 1e-5);
            }
        }
    }
}

#[test]
fn a_collider_moves_and_grows_with_its_parent() {
    let mut scene = SceneGraph::new();
    let parent = scene.add_empty();
    let child = add(&mut scene, Vec3::X, Collider::sphere(0.5).centered_at(Vec3::X));
    add(&mut scene, Vec3::X * 9.9, Collider::sphere(0.0).watching(0));
    scene.add_child(parent, child).unwrap();
    assert_eq!(hits(&mut scene, 1), []);
    scene[parent].set_scale(Vec3::splat(4.0));
    assert!(matches!(hits(&mut scene, 1)[..], [(own, _)] if own == child));
}

#[test]
fn a_node_that_removes_itself_is_told_of_no_further_hit() {
    let mut scene = SceneGraph::new();
    let nodes = [(); 3].map(|()| add(&mut scene, Vec3::ZERO, Collider::sphere(1.0)));
    scene[nodes[0]].on_collision(|_, _, tick| tick.remove_self());
    let hits = hits(&mut scene, 1);
    assert_eq!(nodes.map(|node| hits.iter().filter(|(own, _)| *own == node).count()), [1, 2, 2]);
}

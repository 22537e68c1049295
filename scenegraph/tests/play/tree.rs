//! Edits between walks, and what nodes show.

use std::sync::Arc;

use cerium_rendering::glam::{Affine3A, Quat, Vec3};
use cerium_rendering::{Light, Material};
use cerium_scenegraph::{Error, NodeId, Random, SceneGraph};

use crate::support::*;

/// The same forest as lists of children, edited in the plainest way.
#[derive(Default)]
struct Forest(std::collections::HashMap<Option<NodeId>, Vec<NodeId>>);

impl Forest {
    fn detach(&mut self, node: NodeId) {
        self.0.values_mut().for_each(|children| children.retain(|&child| child != node));
    }

    fn depth_first(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        let children = self.0.get(&parent).into_iter().flatten();
        children.flat_map(|&it| [vec![it], self.depth_first(Some(it))].concat()).collect()
    }
}

#[test]
fn any_edits_between_walks_show_in_the_next() {
    let (manager, shape, mut random) = (manager(3), square(), Random::new(1));
    let (mut scene, mut forest, mut nodes) = (SceneGraph::new(), Forest::default(), Vec::new());
    let mut most = 0;
    for _ in 0..40 {
        for _ in 0..150 {
            let node = scene.add_shape(&shape);
            scene[node].place(random.direction()).rotate_y(random.range(0.0..1.0));
            forest.0.entry(None).or_default().push(node);
            nodes.push(node);
        }
        for _ in 0..150 {
            let [a, b] = [(); 2].map(|()| nodes[random.below(nodes.len())]);
            match random.below(12) {
                0 => {
                    scene.remove(a);
                    forest.detach(a);
                }
                1..4 if a != b && scene.add_sibling(a, b).is_ok() => {
                    forest.detach(b);
                    let siblings = forest.0.get_mut(&scene.parent(a)).unwrap();
                    siblings.insert(siblings.iter().position(|&it| it == a).unwrap() + 1, b);
                }
                4.. if scene.add_child(a, b).is_ok() => {
                    forest.detach(b);
                    forest.0.entry(Some(a)).or_default().push(b);
                }
                _ => {}
            }
        }
        nodes = forest.depth_first(None);
        most = most.max(nodes.len());
        assert!(scene.nodes().eq(nodes.iter().copied()));
        assert_eq!(scene.node_count(), nodes.len());
        let expected = nodes.iter().map(|&node| scene.world_transform(node).unwrap());
        let list = scene.draw_list(&manager, CAMERA).unwrap();
        assert!(list.objects().map(|object| object.transform()).eq(expected));
        assert!(list.chunks.len() <= nodes.len() / 128 + 4, "{} chunks", list.chunks.len());
    }
    assert!(most > 3000, "too few nodes for several tasks");
}

#[test]
fn reparenting_keeps_a_node_where_it_is() {
    let mut scene = SceneGraph::new();
    let [parent, node] = [(); 2].map(|()| scene.add_empty());
    scene[parent].transform = Affine3A::from_scale_rotation_translation(
        Vec3::splat(2.0),
        Quat::from_rotation_z(1.0),
        Vec3::X,
    );
    scene[node].place(Vec3::new(3.0, 4.0, 5.0));
    for parent in [Some(parent), None] {
        scene.reparent(node, parent).unwrap();
        assert_eq!(scene.parent(node), parent);
        assert_near(scene.world_position(node).unwrap(), [3.0, 4.0, 5.0]);
    }
    assert!(matches!(scene.reparent(node, node), Err(Error::Cycle)));
    assert!(matches!(scene.get(NodeId::default()), Err(Error::StaleNode)));
}

#[test]
fn a_node_turns_and_grows_about_its_pivot() {
    let mut scene = SceneGraph::new();
    let id = scene.add_empty();
    let node = scene[id].place(Vec3::X);
    node.set_scale(Vec3::new(-1.0, 2.0, 3.0));
    (0..200_000).for_each(|_| node.rotate_y(0.05));
    assert!(node.scale().abs_diff_eq(Vec3::new(-1.0, 2.0, 3.0), 5e-3), "{}", node.scale());

    node.transform.matrix3 = Default::default();
    node.scale_by(Vec3::splat(2.0));
    node.look_at(Vec3::new(5.0, 0.0, 0.0), Vec3::Y);
    assert_near(node.forward(), [1.0, 0.0, 0.0]);
    assert_near(node.transform.transform_point3(Vec3::Y), [1.0, 2.0, 0.0]);
    node.look_at(Vec3::new(1.0, 9.0, 0.0), Vec3::Y);
    assert_near(node.forward(), [0.0, 1.0, 0.0]);
}

#[test]
fn hiding_and_fading_reach_descendants_and_their_lights() {
    let mut scene = SceneGraph::new();
    let (parent, child) = (scene.add_shape(&square()), scene.add_shape(&square()));
    scene.add_child(parent, child).unwrap();
    scene[child].set_light(Light::point(Vec3::ONE, 5.0)).opacity = 0.5;
    scene[parent].opacity = 0.5;
    assert_eq!(snapshot(&mut scene, 1.0).lights[0].color, Vec3::splat(0.25));
    scene[parent].visible = false;
    let list = snapshot(&mut scene, 1.0);
    assert_eq!((list.objects().count(), list.lights.len()), (0, 0));
}

#[test]
fn shapes_and_materials_are_let_go_with_their_last_user() {
    let (mut scene, first, flash) = (SceneGraph::new(), square(), Arc::new(Material::default()));
    let (mesh, own) = first.parts()[0].clone();
    let node = scene.add_shape(&first);
    let shown = |scene: &mut SceneGraph| {
        let list = snapshot(scene, 1.0);
        let part = list.objects().next().unwrap().part();
        (part, Arc::as_ptr(list.parts.material(part)))
    };
    scene.set_material(node, flash.clone()).unwrap();
    assert_eq!(shown(&mut scene).1, Arc::as_ptr(&flash));
    scene.set_material(node, None).unwrap();
    assert_eq!((shown(&mut scene).1, Arc::strong_count(&flash)), (Arc::as_ptr(&own), 1));

    drop(first);
    let mut parts = std::collections::HashSet::new();
    for _ in 0..50 {
        scene.set_shape(node, &square()).unwrap();
        parts.insert(shown(&mut scene).0);
    }
    assert_eq!((Arc::strong_count(&mesh), parts.len()), (1, 2));
}

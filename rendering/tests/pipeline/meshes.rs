//! Building meshes, and posing them.

use std::sync::Arc;

use cerium_rendering::{glam::*, *};

use crate::{scenes::*, support::*};

const SIZE: [u32; 2] = [200, 150];

fn picture(mesh: Mesh, alpha: AlphaMode) -> Frame<'static> {
    let pose = Affine3A::from_translation(Vec3::Z * 2.5);
    let mut parts = Parts::default();
    let part = parts.add(Arc::new(mesh), Arc::new(Material { alpha, ..Material::default() }));
    let mut list = DrawList::new(Camera { pose, projection: PERSPECTIVE }, Arc::new(parts));
    list.push(in_place(part).with_id(1));
    draw(&list, SIZE)
}

fn unindexed(geometry: &Geometry) -> Geometry {
    soup(&corner_positions(geometry))
}

fn corner_positions(geometry: &Geometry) -> Vec<[[f32; 3]; 3]> {
    geometry.triangles.iter().map(|it| it.map(|index| geometry.positions[index as usize])).collect()
}

#[test]
fn every_triangle_is_kept_once_however_many_pieces_there_are() {
    for side in [1, 8, 9, 64, 270] {
        let geometry = ball(side, false, &mut Random(1));
        let kept = Mesh::new(geometry.clone()).unwrap().geometry();
        assert!(corner_positions(&kept) == corner_positions(&geometry), "side {side}");
    }
}

#[test]
fn a_soup_with_no_normals_is_welded() {
    let mesh = Mesh::new(unindexed(&ball(100, false, &mut Random(2)))).unwrap();
    // A grid has half a vertex for each triangle, and clusters repeat those on their borders.
    assert!(mesh.positions().count() < mesh.triangle_count() * 3 / 4);
}

#[test]
fn flat_triangles_have_their_own_normals_at_any_size() {
    for size in [1e-25, 1.0, 1e25] {
        let mut geometry = unindexed(&ball(12, false, &mut Random(3)));
        let face = |[a, b, c]: [Vec3; 3]| [(b - a).cross(c - a).normalize_or_zero().to_array(); 3];
        let faces = corner_positions(&geometry).into_iter().map(|it| it.map(Vec3::from));
        let normals = Some(faces.flat_map(face).collect());
        geometry.positions.as_flattened_mut().iter_mut().for_each(|value| *value *= size);
        let [expected, found] = [Geometry { normals, ..geometry.clone() }, geometry].map(|it| {
            let pose = Affine3A::from_translation(Vec3::Z * 2.5);
            let mut list = list_of(Camera { pose, projection: PERSPECTIVE }, []);
            let shrink = Affine3A::from_scale(Vec3::splat(1.0 / size));
            add(&mut list, it, Material::default(), |part| Object::new(part, shrink));
            draw(&list, SIZE)
        });
        assert!(expected.ids().iter().filter(|&&id| id == 1).count() > 1000);
        let [expected, found]: [&[f32]; 2] =
            [&expected, &found].map(|it| bytemuck::cast_slice(it.normals()));
        assert!(expected.iter().zip(found).all(|(a, b)| (a - b).abs() < 1e-3), "at {size}");
    }
}

#[test]
fn a_pose_draws_as_a_mesh_that_was_built_in_that_shape() {
    let bend = |[x, y, z]: [f32; 3]| Vec3::new(-z + 0.4 * y * y, y * 1.2, x);
    for has_normals in [true, false] {
        let mut rest = ball(70, true, &mut Random(4));
        let (positions, normals) = (rest.positions.clone(), rest.normals.clone().unwrap());
        rest.normals.take_if(|_| !has_normals);
        let all_bent = |points: &Vec<[f32; 3]>| points.iter().map(|&it| bend(it).into()).collect();
        let bent = Geometry {
            positions: all_bent(&positions),
            normals: rest.normals.as_ref().map(all_bent),
            ..rest.clone()
        };
        // At rest everything lies in one point, and must not stay welded or dropped.
        rest.positions.fill([0.0; 3]);
        let deformable = Deformable::new(rest).unwrap();
        for alpha in [AlphaMode::Opaque, AlphaMode::Blend] {
            let mut pose = deformable.begin_pose();
            assert!(pose.shares().count() > 1);
            std::thread::scope(|scope| {
                for share in pose.shares() {
                    scope
                        .spawn(|| share.fill(|index| [positions[index], normals[index]].map(bend)));
                }
            });
            let (posed, built) = (pose.finish(), Mesh::new(bent.clone()).unwrap());
            assert_eq!(posed.bounds(), built.bounds());
            assert_eq!(hash(&picture(posed, alpha)), hash(&picture(built, alpha)));
        }
    }
}

#[test]
fn a_pose_survives_vertices_that_are_not_finite() {
    let geometry = rectangle([-1.0; 2], [1.0; 2], 0.0);
    let deformable = Deformable::new(geometry.clone()).unwrap();
    let rest = Geometry { triangles: vec![[0, 1, 2]], ..geometry.clone() };
    let expected = hash(&picture(Mesh::new(rest).unwrap(), AlphaMode::Opaque));
    for bad in [f32::NAN, f32::INFINITY] {
        let position = |index: usize| {
            if index == 3 { Vec3::splat(bad) } else { geometry.positions[index].into() }
        };
        let posed = deformable.pose(|index| [position(index), Vec3::ZERO]);
        assert_eq!(posed.bounds().max, Vec3::new(1.0, 1.0, 0.0));
        assert_eq!(hash(&picture(posed, AlphaMode::Opaque)), expected);
    }
}

#[test]
fn a_geometry_has_one_kind_of_primitive() {
    let mixed = Geometry { points: vec![0], ..rectangle([0.0; 2], [1.0; 2], 0.0) };
    assert!(Mesh::new(mixed).unwrap_err().to_string().contains("more than one of"));
}

#[test]
fn a_mesh_built_for_two_sides_draws_the_same_with_one() {
    let geometry = ball(70, true, &mut Random(5));
    let [usual, two_sided] = [Mesh::new, Mesh::two_sided].map(|build| build(geometry.clone()));
    let hash_of = |mesh: Result<Mesh>| hash(&picture(mesh.unwrap(), AlphaMode::Opaque));
    assert_eq!(hash_of(usual), hash_of(two_sided));
}

#[test]
fn each_patch_lies_in_its_box() {
    let mesh = Mesh::new(ball(70, false, &mut Random(6))).unwrap();
    assert!(mesh.patches().count() > 50);
    for (Bounds { min, max }, mut positions) in mesh.patches() {
        assert!(positions.all(|position| position.clamp(min, max) == position));
    }
}

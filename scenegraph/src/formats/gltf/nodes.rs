//! glTF's scenes and nodes, with their cameras and lights.

use std::f32::consts::{FRAC_PI_4, PI};

use anyhow::{Context, Result, ensure};
use cerium_rendering::glam::{Affine3A, DAffine3, DMat4, Quat, Vec3, Vec4};
use cerium_rendering::{Light, LightKind, Projection};

use super::recenter::Shifts;
use super::schema::{self, Document, Lens, Node, Orthographic, Perspective};
use crate::formats::hierarchy::{self, Visit};
use crate::model::{Content, Original, Pose};

/// The nodes of one scene. A node's *place* is its index in depth-first order, as its original's is.
pub struct Tree<'a> {
    pub visits: Vec<Visit>,
    /// By place.
    pub nodes: Vec<&'a Node>,
    /// By the file's index.
    places: Vec<Option<usize>>,
}

impl<'a> Tree<'a> {
    /// The `chosen` scene, or the default, or else the first. A file without scenes has all nodes.
    pub fn new(document: &'a Document, chosen: Option<usize>) -> Result<Self> {
        let all = &document.nodes.0;
        let children: Vec<&[usize]> = all.iter().map(|node| &*node.children).collect();
        let visits = if document.scenes.0.is_empty() && chosen.is_none() {
            hierarchy::depth_first(&roots(&children)?, &children)?
        } else {
            let scene = chosen.or(document.scene).unwrap_or(0);
            document.scenes.read(scene, |scene| hierarchy::depth_first(&scene.nodes, &children))?
        };
        let mut places = vec![None; all.len()];
        visits.iter().enumerate().for_each(|(place, visit)| places[visit.node] = Some(place));
        Ok(Self { nodes: visits.iter().map(|visit| &all[visit.node]).collect(), visits, places })
    }

    /// The place of a node of the file; `None` if it is not in this scene.
    pub fn place(&self, node: usize) -> Result<Option<usize>> {
        self.places.get(node).copied().with_context(|| format!("node {node} does not exist"))
    }
}

fn roots(children: &[&[usize]]) -> Result<Vec<usize>> {
    let mut is_root = vec![true; children.len()];
    for &child in children.iter().copied().flatten() {
        *is_root.get_mut(child).with_context(|| format!("node {child} does not exist"))? = false;
    }
    Ok((0..children.len()).filter(|&node| is_root[node]).collect())
}

/// The original for one node, as yet without its shape.
pub fn original(
    document: &Document,
    tree: &Tree,
    shifts: &Shifts,
    place: usize,
) -> Result<Original> {
    let (node, parent) = (tree.nodes[place], tree.visits[place].parent);
    let lights = &document.extensions.punctual.lights;
    let camera = node.camera.map(|index| document.cameras.read(index, projection)).transpose()?;
    let light = node.extensions.punctual.light.map(|index| lights.read(index, light));
    let transform = shifts.apply(transform(node), place, parent).as_affine3a();
    ensure!(transform.is_finite(), "its transform is too large for 32-bit floats");
    let (translation, (scale, rotation)) = (transform.translation.into(), factors(node));
    Ok(Original {
        name: node.name.clone(),
        parent,
        transform,
        rest: node.matrix.is_none().then_some(Pose { translation, rotation, scale }),
        content: Content {
            camera,
            camera_name: node.camera.and_then(|index| document.cameras.0[index].name.clone()),
            light: light.transpose()?,
            ..Content::default()
        },
    })
}

/// From a node's coordinates to its parent's, as the file has it.
pub fn transform(node: &Node) -> DAffine3 {
    if let Some(matrix) = &node.matrix {
        return DAffine3::from_mat4(DMat4::from_cols_array(matrix));
    }
    // In 32 bits, as an animation that leaves these factors alone will multiply them.
    let (scale, rotation) = factors(node);
    let turned = Affine3A::from_scale_rotation_translation(scale, rotation, Vec3::ZERO);
    DAffine3 { translation: node.translation.into(), ..turned.as_daffine3() }
}

/// Files round their quaternions, and one that is not of unit length would also scale.
pub fn rotation(quaternion: [f32; 4]) -> Quat {
    Vec4::from(quaternion).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

fn factors(node: &Node) -> (Vec3, Quat) {
    (node.scale.map_or(Vec3::ONE, Vec3::from), node.rotation.map_or(Quat::IDENTITY, rotation))
}

/// The frame's aspect ratio takes the place of the camera's own.
fn projection(camera: &schema::Camera) -> Result<Projection> {
    match camera.lens {
        Lens::Perspective { perspective: Perspective { yfov, znear: near, zfar } } => {
            let far = zfar.unwrap_or(f32::INFINITY);
            ensure!(0.0 < yfov && yfov < PI, "yfov is {yfov}, not between 0 and pi radians");
            ensure!(0.0 < near && near < far, "znear is {near}, not between 0 and zfar");
            Ok(Projection::Perspective { y_fov: yfov, near, far })
        }
        Lens::Orthographic { orthographic: Orthographic { ymag, znear, zfar } } => {
            ensure!(ymag.is_normal(), "ymag is {ymag}");
            ensure!(znear < zfar, "znear is {znear}, not less than zfar");
            Ok(Projection::Orthographic { half_height: ymag.abs(), near: znear, far: zfar })
        }
    }
}

fn light(source: &schema::Light) -> Result<Light> {
    let (position, direction) = (Vec3::ZERO, Vec3::NEG_Z);
    // Some exporters write 0 for "no limit".
    let range = source.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY);
    let kind = match source.kind {
        schema::LightKind::Directional => LightKind::Directional { direction },
        schema::LightKind::Point => LightKind::Point { position, range },
        schema::LightKind::Spot => LightKind::Spot {
            position,
            direction,
            range,
            inner_angle: source.spot.inner_cone_angle,
            outer_angle: source.spot.outer_cone_angle.unwrap_or(FRAC_PI_4),
        },
    };
    let color = source.color.map_or(Vec3::ONE, Vec3::from) * source.intensity.unwrap_or(1.0);
    ensure!(
        color.is_finite() && color.min_element() >= 0.0,
        "its colour times intensity is {color}"
    );
    Ok(Light { shadows: true, color, kind })
}

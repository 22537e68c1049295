//! glTF's scenes and nodes, with their cameras and lights.

use std::f32::consts::{FRAC_PI_4, PI};

use anyhow::{Context, Result, ensure};
use cerium_rendering::glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use cerium_rendering::{Light, LightKind, Projection};

use super::schema::{self, Document, Orthographic, Perspective};
use crate::formats::hierarchy::{self, Visit};
use crate::model::Content;
use crate::model::Original;

/// The nodes of the default scene, or else of the first; or of a file without scenes, all.
pub fn visits(document: &Document) -> Result<Vec<Visit>> {
    let children: Vec<&[usize]> = document.nodes.0.iter().map(|node| &*node.children).collect();
    if document.scenes.0.is_empty() {
        let mut is_root = vec![true; children.len()];
        for &child in children.iter().copied().flatten() {
            *is_root.get_mut(child).with_context(|| format!("node {child} does not exist"))? =
                false;
        }
        let roots: Vec<usize> = (0..children.len()).filter(|&node| is_root[node]).collect();
        return hierarchy::depth_first(&roots, &children);
    }
    let scene = document.scene.unwrap_or(0);
    document.scenes.read(scene, |scene| hierarchy::depth_first(&scene.nodes, &children))
}

/// The original for one node, as yet without its shape.
pub fn original(document: &Document, visit: &Visit) -> Result<Original> {
    document.nodes.read(visit.node, |node| {
        let lights = &document.extensions.punctual.lights;
        let camera = node.camera.map(|index| document.cameras.read(index, projection));
        let light = node.extensions.punctual.light.map(|index| lights.read(index, light));
        Ok(Original {
            name: node.name.clone(),
            parent: visit.parent,
            transform: transform(node)?,
            content: Content {
                shape: None,
                camera: camera.transpose()?,
                light: light.transpose()?,
                ..Content::default()
            },
            rest: None,
        })
    })
}

fn transform(node: &schema::Node) -> Result<Affine3A> {
    let transform = match &node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(matrix)),
        None => {
            let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
            // Files round their quaternions, and one that is not of unit length would also scale.
            let rotation = node.rotation.and_then(|rotation| Vec4::from(rotation).try_normalize());
            let rotation = rotation.map_or(Quat::IDENTITY, Quat::from_vec4);
            Affine3A::from_scale_rotation_translation(scale, rotation, node.translation.into())
        }
    };
    ensure!(transform.is_finite(), "its transform is too large for 32-bit floats");
    Ok(transform)
}

/// The frame's aspect ratio takes the place of the camera's own.
fn projection(camera: &schema::Camera) -> Result<Projection> {
    match *camera {
        schema::Camera::Perspective { perspective: Perspective { yfov, znear: near, zfar } } => {
            let far = zfar.unwrap_or(f32::INFINITY);
            ensure!(0.0 < yfov && yfov < PI, "yfov is {yfov}, not between 0 and pi radians");
            ensure!(0.0 < near && near < far, "znear is {near}, not between 0 and zfar");
            Ok(Projection::Perspective { y_fov: yfov, near, far })
        }
        schema::Camera::Orthographic { orthographic: Orthographic { ymag, znear, zfar } } => {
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

//! The camera of each frame, and of each view in it.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use anyhow::{Context, Result};
use cerium::glam::{Affine3A, DAffine3, DMat3, DVec3, Vec2, Vec3};
use cerium::options::Size;
use cerium::rendering::{Bounds, Camera, Projection};
use cerium::scenegraph::{Fit, Framing, SceneGraph};

use super::camera_options::CameraOptions;

const NOTHING_TO_DRAW: &str = "nothing to draw: the scene has no geometry of any size";
/// The least distance to a placed camera's near plane, over the model's radius.
const NEAREST: f32 = 1e-5;

/// Shows each of a sequence's poses to a visitor.
pub trait Poses: FnOnce(&mut dyn FnMut(&SceneGraph)) -> Result<()> {}
impl<F: FnOnce(&mut dyn FnMut(&SceneGraph)) -> Result<()>> Poses for F {}

pub enum Rig {
    /// Indices of the scene's own cameras, one for each frame in turn.
    Own(Range<usize>),
    /// One for each frame in turn.
    Track(Vec<Camera>),
    /// One for each view, in reading order.
    Sheet(Vec<Camera>),
}

impl Rig {
    /// A camera from the chosen direction that holds the model in every frame.
    pub fn framed(options: &CameraOptions, size: Size, poses: impl Poses) -> Result<Self> {
        let mut fit = Fit::new(framing(options, size));
        poses(&mut |scene| _ = fit.include(scene))?;
        let cameras = turns(options).map(|angle| Some(zoomed(fit.turned(angle)?, options)));
        cameras.collect::<Option<_>>().map(Self::Track).context(NOTHING_TO_DRAW)
    }

    /// The top, the usual view, the front and the right, as on a drawing in third-angle projection.
    pub fn sheet(options: &CameraOptions, size: Size, poses: impl Poses) -> Result<Self> {
        let usual = framing(options, size);
        let flat = |azimuth, elevation| Framing { azimuth, elevation, y_fov: None, ..usual };
        let mut fits =
            [flat(0.0, FRAC_PI_2), flat(0.0, 0.0), flat(FRAC_PI_2, 0.0), usual].map(Fit::new);
        poses(&mut |scene| fits.iter_mut().for_each(|fit| _ = fit.include(scene)))?;
        let cameras = fits.iter().map(Fit::camera).collect::<Option<Vec<_>>>();
        let mut cameras = cameras.context(NOTHING_TO_DRAW)?;

        let heights = cameras[..3].iter_mut().filter_map(|camera| match &mut camera.projection {
            Projection::Orthographic { half_height, .. } => Some(half_height),
            _ => None,
        });
        let heights: Vec<&mut f32> = heights.collect();
        let shared = heights.iter().fold(0.0, |most, height| height.max(most));
        heights.into_iter().for_each(|height| *height = shared);
        Ok(Self::Sheet([0, 3, 1, 2].map(|index| zoomed(cameras[index], options)).into()))
    }

    /// A camera where the user has put it, in the coordinates of the model's file.
    pub fn placed(
        options: &CameraOptions,
        file_to_world: DAffine3,
        poses: impl Poses,
    ) -> Result<Self> {
        let mut bounds = Vec::new();
        poses(&mut |scene| bounds.extend(scene.bounds()))?;
        let union = |a: Bounds, b: Bounds| Bounds { min: a.min.min(b.min), max: a.max.max(b.max) };
        let bounds = bounds.into_iter().reduce(union).context(NOTHING_TO_DRAW)?;

        let to_world = |point| file_to_world.transform_point3(point);
        let middle = bounds.min.midpoint(bounds.max).as_dvec3();
        let target = options.camera_target.map_or(middle, to_world);
        let pose = match options.camera_position {
            Some(position) => looking_at(to_world(position), target)?,
            None => file_to_world * options.pose.unwrap_or_default(),
        };
        let distance = pose.translation.distance(target) as f32;
        let camera = |angle: f32| {
            let turn = DAffine3::from_translation(target)
                * DAffine3::from_rotation_y(angle.into())
                * DAffine3::from_translation(-target);
            let pose = (turn * pose).as_affine3a();
            zoomed(Camera { pose, projection: lens(options, &pose, bounds, distance) }, options)
        };
        Ok(Self::Track(turns(options).map(camera).collect()))
    }

    pub fn camera(&self, scene: &SceneGraph, frame: usize, view: usize) -> Camera {
        match self {
            Self::Own(indices) => {
                let camera = scene.camera(indices.start + frame % indices.len());
                camera.expect("the indices were checked on loading")
            }
            Self::Track(cameras) => cameras[frame % cameras.len()],
            Self::Sheet(cameras) => cameras[view],
        }
    }
}

fn framing(options: &CameraOptions, size: Size) -> Framing {
    let usual = Framing::default();
    let radians = |degrees: f64| (degrees % 360.0).to_radians() as f32;
    Framing {
        aspect_ratio: size.width as f32 / size.height as f32,
        azimuth: options.azimuth.map_or(usual.azimuth, radians),
        elevation: options.elevation.map_or(usual.elevation, radians),
        y_fov: (!options.orthographic).then(|| y_fov(options)),
        turntable: options.turntable.is_some(),
        ..usual
    }
}

fn y_fov(options: &CameraOptions) -> f32 {
    let chosen = options.fov.map(|degrees| degrees.to_radians() as f32);
    chosen.or(Framing::default().y_fov).expect("the usual view is in perspective")
}

/// How far a turntable has turned in each frame.
fn turns(options: &CameraOptions) -> impl Iterator<Item = f32> {
    let frames = options.turntable.unwrap_or(1);
    (0..frames).map(move |frame| TAU * frame as f32 / frames as f32)
}

fn looking_at(eye: DVec3, target: DVec3) -> Result<DAffine3> {
    let back = (eye - target).try_normalize().context("the camera stands at its target")?;
    // Straight down, the picture's bottom is the model's front.
    let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
    Ok(DAffine3::from_mat3_translation(DMat3::from_cols(right, back.cross(right), back), eye))
}

/// A lens whose near and far planes cut nothing that is in front of it. `distance` is the target's.
fn lens(options: &CameraOptions, pose: &Affine3A, bounds: Bounds, distance: f32) -> Projection {
    let radius = bounds.min.distance(bounds.max) / 2.0;
    let middle = bounds.min.midpoint(bounds.max);
    let depth = (Vec3::from(pose.translation) - middle).dot(pose.z_axis.into());
    let near = ((depth - radius) / 2.0).max(radius * NEAREST).max(f32::MIN_POSITIVE);
    let (y_fov, far) = (y_fov(options), f32::INFINITY);
    match options.intrinsics {
        Some([fx, fy, cx, cy]) => {
            Projection::Pinhole { focal: [fx, fy], principal: [cx, cy], near, far }
        }
        None if options.orthographic => {
            let edge = Vec2::from_angle(y_fov / 2.0);
            let far = 2.0 * (depth + radius).max(near);
            Projection::Orthographic { half_height: distance * edge.y / edge.x, near, far }
        }
        None => Projection::Perspective { y_fov, near, far },
    }
}

fn zoomed(mut camera: Camera, options: &CameraOptions) -> Camera {
    match (&mut camera.projection, options.zoom) {
        (Projection::Perspective { y_fov, .. }, Some(zoom)) => {
            *y_fov = 2.0 * (Vec2::from_angle(*y_fov / 2.0) * Vec2::new(zoom, 1.0)).to_angle();
        }
        (Projection::Orthographic { half_height, .. }, Some(zoom)) => *half_height /= zoom,
        _ => {}
    }
    camera
}

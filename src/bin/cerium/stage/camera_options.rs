//! The options that place the camera. Their lengths and axes are the model file's.

use anyhow::{Result, bail, ensure};
use cerium::glam::{DAffine3, DMat3, DVec3};
use clap::{ArgGroup, Args, value_parser};

use super::choice::ALL;
use super::timeline::MAX_FRAMES;
use crate::numbers;

/// How far from a rotation a pose's matrix may be: enough for one printed to three places.
const POSE_TOLERANCE: f64 = 0.01;

#[derive(Args)]
#[command(next_help_heading = "Camera")]
#[command(group(ArgGroup::new("placed").args(["camera_position", "pose"])))]
pub struct CameraOptions {
    /// The file's camera of this index or name, or 'all' for a frame from each [default: frame the
    /// model].
    #[arg(long, value_name = "WHICH")]
    #[arg(conflicts_with_all = ["placed", "azimuth", "elevation", "fov", "orthographic", "zoom", "turntable"])]
    pub camera: Option<String>,
    /// The direction to look from: 0 is the front, and 90 the right [default: 35].
    #[arg(long, value_name = "DEGREES", value_parser = numbers::finite, conflicts_with = "placed")]
    pub azimuth: Option<f64>,
    /// Its angle above the horizon [default: 22].
    #[arg(long, value_name = "DEGREES", value_parser = numbers::within(-90.0..=90.0))]
    #[arg(conflicts_with = "placed")]
    pub elevation: Option<f64>,
    /// The vertical field of view [default: 30].
    #[arg(long, value_name = "DEGREES", value_parser = numbers::within(0.1..=179.0))]
    pub fov: Option<f64>,
    /// Draws without perspective.
    #[arg(long, alias = "camera-orthographic")]
    pub orthographic: bool,
    /// Magnifies the picture about its middle.
    #[arg(long, value_name = "FACTOR", value_parser = numbers::positive)]
    pub zoom: Option<f32>,
    /// Where the camera stands.
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    #[arg(alias = "position")]
    pub camera_position: Option<DVec3>,
    /// What it looks at from there [default: the model's middle].
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    #[arg(requires = "camera_position", conflicts_with = "pose")]
    #[arg(aliases = ["target", "camera-focal-point"])]
    pub camera_target: Option<DVec3>,
    /// OpenCV's focal lengths and principal point, in pixels, or its 3x3 camera matrix.
    #[arg(long, value_name = "FX,FY,CX,CY", value_parser = intrinsics, requires = "placed")]
    #[arg(conflicts_with_all = ["fov", "orthographic", "zoom"])]
    pub intrinsics: Option<[f32; 4]>,
    /// OpenCV's world-to-camera pose: rvec and tvec, or a 3x4 or 4x4 matrix row by row.
    #[arg(long, value_name = "NUMBERS", value_parser = pose, allow_hyphen_values = true)]
    #[arg(alias = "extrinsics", conflicts_with_all = ["orthographic", "turntable"])]
    pub pose: Option<DAffine3>,
    /// Circles the model in this many frames.
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_FRAMES)))]
    pub turntable: Option<u32>,
}

impl CameraOptions {
    pub fn is_placed(&self) -> bool {
        self.camera_position.is_some() || self.pose.is_some()
    }

    pub fn shows_whole_model(&self) -> bool {
        self.camera.is_none() && !self.is_placed() && self.zoom.is_none()
    }

    pub fn moves(&self) -> bool {
        self.turntable.is_some() || self.camera.as_deref() == Some(ALL)
    }
}

fn point(text: &str) -> Result<DVec3> {
    numbers::array(text).map(DVec3::from)
}

fn intrinsics(text: &str) -> Result<[f32; 4]> {
    let ([fx, fy, cx, cy] | [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]) = numbers::list(text)?[..]
    else {
        bail!("expected fx,fy,cx,cy, or a 3x3 camera matrix without skew, row by row");
    };
    ensure!(fx > 0.0 && fy > 0.0, "the focal lengths must be above 0");
    Ok([fx, fy, cx, cy].map(|pixels| pixels as f32))
}

/// From a camera's coordinates, as glTF has them, to the file's. OpenCV's camera looks along +Z
/// with +Y down, which is glTF's turned half a turn about X.
fn pose(text: &str) -> Result<DAffine3> {
    let numbers = numbers::list(text)?;
    let (rotation, translation) = match (&numbers[..], numbers.as_chunks::<4>()) {
        (&[rx, ry, rz, x, y, z], _) => {
            let rodrigues = DVec3::new(rx, ry, rz);
            let axis = rodrigues.normalize_or(DVec3::X);
            (DMat3::from_axis_angle(axis, rodrigues.length()), DVec3::new(x, y, z))
        }
        (_, (&[x, y, z] | &[x, y, z, [0.0, 0.0, 0.0, 1.0]], [])) => {
            let column = |index: usize| DVec3::new(x[index], y[index], z[index]);
            (DMat3::from_cols(column(0), column(1), column(2)), column(3))
        }
        _ => bail!("expected rvec and tvec (6 numbers), or a 3x4 or 4x4 matrix row by row"),
    };
    let is_rigid = (rotation * rotation.transpose()).abs_diff_eq(DMat3::IDENTITY, POSE_TOLERANCE);
    ensure!(is_rigid && rotation.determinant() > 0.0, "its first three columns are not a rotation");
    let half_turn = DAffine3::from_scale(DVec3::new(1.0, -1.0, -1.0));
    Ok(DAffine3::from_mat3_translation(rotation, translation).inverse() * half_turn)
}

//! All that is worked out for llvmpipe before the clock starts: each view's [draws](crate::draws)
//! and uniforms.
//!
//! A sun's shadow maps are the ones that Cerium chooses, so that both draw as many, as large and as
//! full. They lie side by side in one atlas, which a shader reads with one sampler.

use std::sync::Arc;

use cerium::glam::{Vec3, Vec4, vec4};
use cerium::prelude::{Camera, DrawList, Light, Projection};
use cerium::rendering::{Antialiasing, LightKind, Look, Parts, Shading};

use crate::common::options::Size;
use crate::draws::{Draw, Instances};

/// Lamps are listed for square tiles of this many pixels a side.
pub const TILE_SIDE: u32 = 8;

/// What parts are drawn for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    Shadow,
    /// A pre-pass, after which only what is seen is shaded.
    Depth,
    /// Finds the lamps that each tile needs.
    Survey,
    Color,
}

pub struct View {
    pub draws: Vec<Draw>,
    /// The draws of each shadow map, from the nearest.
    pub cascades: Vec<Vec<Draw>>,
    pub shadow_side: u32,
    /// The shaders' `View` block.
    pub uniforms: Vec<Vec4>,
}

pub struct Plan {
    pub parts: Arc<Parts>,
    pub lights: Vec<Light>,
    pub look: Look,
    pub size: Size,
    /// Those of every view.
    pub instances: Instances,
    pub views: Vec<View>,
    pub most_cascades: usize,
}

impl Plan {
    /// Plans views of one scene. There must be at least one.
    pub fn new(lists: &[DrawList], size: Size) -> Self {
        let DrawList { parts, lights, look, .. } = lists[0].clone();
        let counts = lists.iter().map(|list| shadow_maps(list, size).0.len());
        let most_cascades = counts.max().unwrap_or_default();
        let (instances, views) = Default::default();
        let mut plan = Self { parts, lights, look, size, instances, views, most_cascades };
        lists.iter().for_each(|list| plan.add_view(list));
        plan
    }

    /// The passes that some frame may have.
    pub fn passes(&self) -> Vec<Pass> {
        let passes = [
            (Pass::Shadow, self.most_cascades > 0),
            (Pass::Depth, self.is_pbr()),
            (Pass::Survey, self.is_pbr() && self.lamps().count() > 0),
            (Pass::Color, true),
        ];
        passes.into_iter().filter_map(|(pass, needed)| needed.then_some(pass)).collect()
    }

    pub fn is_pbr(&self) -> bool {
        self.look.shading == Shading::Pbr
    }

    pub fn is_multisampled(&self) -> bool {
        self.look.antialiasing == Antialiasing::Msaa4
    }

    /// The way to the sun, and its colour. No PBR style has two.
    pub fn sun(&self) -> Option<[Vec3; 2]> {
        let sun = self.lights.iter().find(|it| matches!(it.kind, LightKind::Directional { .. }))?;
        Some([towards(sun), sun.color])
    }

    /// The point lights, as the shaders' `Lamp`s. No PBR style has more than 64, or any spots.
    pub fn lamps(&self) -> impl Iterator<Item = [Vec4; 2]> {
        self.lights.iter().filter_map(|light| match light.kind {
            LightKind::Point { position, range } => {
                Some([position.extend(range.powi(-2)), light.color.extend(0.0)])
            }
            LightKind::Directional { .. } | LightKind::Spot { .. } => None,
        })
    }

    /// How many there are across and down.
    pub fn tiles(&self) -> [u32; 2] {
        [self.size.0, self.size.1].map(|pixels| pixels.div_ceil(TILE_SIDE))
    }

    fn add_view(&mut self, list: &DrawList) {
        let aspect_ratio = self.size.0 as f32 / self.size.1 as f32;
        let draws = self.instances.draws(list, list.camera, aspect_ratio, |_| true);
        let (cameras, shadow_side) = shadow_maps(list, self.size);
        let cascade = |&camera| self.instances.draws(list, camera, 1.0, |it| it.casts_shadows);
        let cascades = cameras.iter().map(cascade).collect();

        let mut uniforms = Vec::new();
        if self.is_pbr() {
            uniforms.push(eye(list.camera));
            uniforms.extend(shadow_uniforms(&cameras, shadow_side, self.most_cascades));
            uniforms.extend(self.lamps().flatten());
        } else {
            // The default lights follow the camera.
            uniforms.extend(list.lights.iter().map(|light| towards(light).extend(0.0)));
        }
        self.views.push(View { draws, cascades, shadow_side, uniforms });
    }
}

/// The cameras of the sun's maps, and their side.
fn shadow_maps(list: &DrawList, Size(width, height): Size) -> (Vec<Camera>, u32) {
    let maps = if list.look.shadows { list.shadow_views([width, height]) } else { Vec::new() };
    // One range of depths for them all spares the shader a test.
    let height = |camera: &Camera| camera.pose.translation.dot(camera.pose.z_axis);
    let ends = maps
        .iter()
        .flat_map(|map| map.camera.projection.depth_range().map(|end| end - height(&map.camera)));
    let (near, far) =
        ends.fold((f32::MAX, f32::MIN), |(near, far), end| (near.min(end), far.max(end)));
    let widen = |mut camera: Camera| {
        camera.pose.translation -= camera.pose.z_axis * height(&camera);
        if let Projection::Orthographic { half_height, .. } = camera.projection {
            camera.projection = Projection::Orthographic { half_height, near, far };
        }
        camera
    };
    (maps.iter().map(|map| widen(map.camera)).collect(), maps.first().map_or(0, |map| map.side))
}

/// Cascades differ only in their centres and widths. The last is repeated to make up the `count`.
fn shadow_uniforms(cameras: &[Camera], side: u32, count: usize) -> Vec<Vec4> {
    let Some(Camera { pose, projection }) = cameras.first() else { return Vec::new() };
    let ([near, far], side) = (projection.depth_range(), side as f32);
    let origin = pose.translation - pose.z_axis * near;
    let to_sun = [pose.x_axis, -pose.y_axis, -pose.z_axis].map(|it| it.extend(-it.dot(origin)));
    let atlas = vec4(1.0 / (side * cameras.len() as f32), 1.0 / side, side, 1.0 / (far - near));
    let cascade = |index: usize| {
        let Camera { pose, projection } = cameras[index];
        let Projection::Orthographic { half_height, .. } = projection else {
            unreachable!("only suns cast shadows here")
        };
        let [x, y, _] = to_sun.map(|row| row.dot(pose.translation.extend(1.0)));
        vec4(x, y, 2.0 * half_height / side, (index as f32 + 0.5) * side)
    };
    let cascades = (0..count).map(|index| cascade(index.min(cameras.len() - 1)));
    to_sun.into_iter().chain([atlas]).chain(cascades).collect()
}

fn eye(Camera { pose, projection }: Camera) -> Vec4 {
    match projection {
        Projection::Orthographic { .. } => pose.z_axis.extend(0.0),
        Projection::Perspective { .. } | Projection::Pinhole { .. } => pose.translation.extend(1.0),
    }
}

fn towards(light: &Light) -> Vec3 {
    match light.kind {
        LightKind::Directional { direction } | LightKind::Spot { direction, .. } => {
            (-direction).normalize_or_zero()
        }
        LightKind::Point { .. } => Vec3::ZERO,
    }
}

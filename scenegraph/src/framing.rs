//! A camera for a scene that brings none.
//!
//! The direction of view is given. Each of the frustum's six planes is pushed inward until it
//! touches a vertex, and the camera goes where the side planes then meet. A bounding sphere would
//! be simpler, but leaves a long or flat model small in the picture.

use cerium_rendering::glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use cerium_rendering::{Bounds, Camera, Mesh, Projection};
use rayon::prelude::*;

use crate::shape::Shapes;
use crate::snapshot::instances;
use crate::tree::{Slot, WORLD};
use crate::walk::{Placed, Visitor};
use crate::{Node, SceneGraph};

const Y_FOV: f32 = 30f32.to_radians();
/// The share of the frame's width or height that the model takes.
const FILL: f32 = 0.9;
/// Within this many times its size of the origin, rounding moves a model by well under a pixel.
const REMOTE: f32 = 100.0;

type PlacedMesh<'a> = (&'a Mesh, Affine3A);

/// How to look at a scene. The default is a three-quarter view for a square frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// The frame's width over its height.
    pub aspect_ratio: f32,
    /// How far round from the front (+Z) the camera stands, towards +X, in radians.
    pub azimuth: f32,
    /// How far above the horizon it stands, in radians.
    pub elevation: f32,
    /// The direction that is up. The other axes turn with it: with Z up, the front is -Y.
    pub up: Vec3,
    /// The vertical field of view in radians, or `None` for an orthographic camera.
    pub y_fov: Option<f32>,
    /// Whether the scene must stay in the frame as the camera [goes round it](Fit::turned).
    pub turntable: bool,
}

impl Default for Framing {
    fn default() -> Self {
        Self {
            aspect_ratio: 1.0,
            azimuth: 35f32.to_radians(),
            elevation: 22f32.to_radians(),
            up: Vec3::Y,
            y_fov: Some(Y_FOV),
            turntable: false,
        }
    }
}

impl Framing {
    fn rotation(&self) -> Quat {
        Quat::from_rotation_arc(Vec3::Y, self.up.normalize())
            * Quat::from_euler(EulerRot::YXZ, self.azimuth, -self.elevation, 0.0)
    }

    /// How much the side planes spread per unit of distance.
    fn slope(&self) -> Vec2 {
        let half_height = self.y_fov.map_or(0.0, |y_fov| libm::tanf(y_fov / 2.0));
        Vec2::new(self.aspect_ratio, 1.0) * half_height * FILL
    }
}

/// One steady camera that holds a scene in each of its poses.
#[derive(Clone, Debug)]
pub struct Fit {
    framing: Framing,
    reach: Reach,
    /// A point on a turntable's axis: the middle of the first pose.
    pivot: Option<Vec3>,
}

impl Fit {
    /// A fit that holds nothing yet.
    pub fn new(framing: Framing) -> Self {
        Self { framing, reach: Reach::NONE, pivot: None }
    }

    /// Widens the view to hold every visible vertex of `scene`, as it is now posed.
    pub fn include(&mut self, scene: &SceneGraph) -> &mut Self {
        let meshes = scene.placed_meshes();
        if self.framing.turntable && self.pivot.is_none() {
            self.pivot = rough_bounds(&meshes).map(|bounds| bounds.min.midpoint(bounds.max));
        }
        let to_view = Affine3A::from_quat(self.framing.rotation().inverse());
        let slope = self.framing.slope();
        let reach = match self.pivot {
            None => reach_of(&meshes, to_view, |point| Reach::of(point, slope)),
            Some(pivot) => {
                let up = to_view.transform_vector3(self.framing.up.normalize());
                let (pivot, circle) =
                    (to_view.transform_point3(pivot), Reach::of_circle(up, slope));
                reach_of(&meshes, to_view, |point| {
                    let center = pivot + up * up.dot(point - pivot);
                    Reach::of(center, slope).widened(circle, point.distance(center))
                })
            }
        };
        self.reach = self.reach.union(reach);
        self
    }

    /// The camera, or `None` if nothing of finite, non-zero extent has been included.
    pub fn camera(&self) -> Option<Camera> {
        let Reach { positive, negative } = self.reach;
        let (nearest, farthest, size) = (positive.z, -negative.z, positive + negative);
        let (z, projection) = if let Some(y_fov) = self.framing.y_fov {
            let apex = (size.xy() / (2.0 * self.framing.slope())).max_element();
            // A model that points at the camera could otherwise touch it.
            let z = apex.max(nearest + (nearest - farthest) / 8.0);
            (z, Projection::Perspective { y_fov, near: (z - nearest) / 2.0, far: f32::INFINITY })
        } else {
            let gap = size.max_element();
            let height = size.y.max(size.x / self.framing.aspect_ratio);
            let half_height = if height > 0.0 { height } else { gap } / (2.0 * FILL);
            let (near, far) = (gap / 2.0, gap * 2.5);
            (nearest + gap, Projection::Orthographic { half_height, near, far })
        };
        let (rotation, eye) =
            (self.framing.rotation(), ((positive - negative).xy() / 2.0).extend(z));
        let pose = Affine3A::from_rotation_translation(rotation, rotation * eye);
        (eye.is_finite() && projection.depth_range()[0] > 0.0)
            .then_some(Camera { pose, projection })
    }

    /// The camera of a [turntable](Framing::turntable), with `angle` added to its azimuth.
    pub fn turned(&self, angle: f32) -> Option<Camera> {
        let (camera, pivot) = (self.camera()?, self.pivot.unwrap_or_default());
        let turn = Affine3A::from_translation(pivot)
            * Affine3A::from_axis_angle(self.framing.up.normalize(), angle)
            * Affine3A::from_translation(-pivot);
        Some(Camera { pose: turn * camera.pose, ..camera })
    }
}

/// How far the vertices reach along the outward normal of each plane, in the camera's axes.
#[derive(Clone, Copy, Debug)]
struct Reach {
    /// Right, top and near.
    positive: Vec3,
    /// Left, bottom and far.
    negative: Vec3,
}

impl Reach {
    const NONE: Self = Self { positive: Vec3::NEG_INFINITY, negative: Vec3::NEG_INFINITY };

    /// The reach of one point, for side planes that spread by `slope` per unit of distance.
    fn of(point: Vec3, slope: Vec2) -> Self {
        let spread = (slope * point.z).extend(0.0);
        Self { positive: spread + point, negative: spread - point }
    }

    /// The reach of the unit circle about `axis`.
    fn of_circle(axis: Vec3, slope: Vec2) -> Self {
        let (a, b) = axis.any_orthonormal_pair();
        let (a, b) = (Self::of(a, slope), Self::of(b, slope));
        let hypot = |a: Vec3, b: Vec3| (a * a + b * b).map(f32::sqrt);
        Self { positive: hypot(a.positive, b.positive), negative: hypot(a.negative, b.negative) }
    }

    fn widened(self, unit: Self, radius: f32) -> Self {
        Self {
            positive: self.positive + unit.positive * radius,
            negative: self.negative + unit.negative * radius,
        }
    }

    fn holds(self, other: Self) -> bool {
        (self.positive.cmpge(other.positive) & self.negative.cmpge(other.negative)).all()
    }

    fn union(self, other: Self) -> Self {
        Self {
            positive: self.positive.max(other.positive),
            negative: self.negative.max(other.negative),
        }
    }
}

fn reach_of(
    meshes: &[PlacedMesh],
    to_view: Affine3A,
    of_point: impl Fn(Vec3) -> Reach + Sync,
) -> Reach {
    let of_mesh = |(mesh, world): &PlacedMesh| {
        let to_view = to_view * *world;
        let of_vertex = |at| of_point(to_view.transform_point3(at));
        mesh.patches().fold(Reach::NONE, |reach, (bounds, positions)| {
            // A reach is convex, so no point in a box passes all of its corners.
            if bounds.corners().into_iter().all(|corner| reach.holds(of_vertex(corner))) {
                return reach;
            }
            let reaches = positions.map(of_vertex);
            let finite = reaches.filter(|it| it.positive.is_finite() && it.negative.is_finite());
            finite.fold(reach, Reach::union)
        })
    };
    meshes.par_iter().map(of_mesh).reduce(|| Reach::NONE, Reach::union)
}

/// The box around the meshes' own boxes.
pub(crate) fn rough_bounds(meshes: &[PlacedMesh]) -> Option<Bounds> {
    Bounds::around_finite(meshes.iter().flat_map(|(mesh, world)| {
        mesh.bounds().corners().map(|corner| world.transform_point3(corner))
    }))
}

/// A three-quarter view of a sphere, which leaves what is in it room to move.
pub(crate) fn overview(center: Vec3, radius: f32, aspect_ratio: f32) -> Camera {
    let framing = Framing { aspect_ratio, ..Framing::default() };
    let radius = if radius.is_normal() { radius } else { 1.0 };
    let (rotation, distance) = (framing.rotation(), radius / framing.slope().min_element());
    Camera {
        pose: Affine3A::from_rotation_translation(rotation, center + rotation * Vec3::Z * distance),
        projection: Projection::Perspective {
            y_fov: Y_FOV,
            near: radius / 16.0,
            far: f32::INFINITY,
        },
    }
}

impl SceneGraph {
    /// A three-quarter view that fills a frame of this width-to-height ratio with the whole scene,
    /// or `None` if the scene has nothing of finite, non-zero extent. A [`Fit`] gives other views.
    pub fn framing_camera(&self, aspect_ratio: f32) -> Option<Camera> {
        Fit::new(Framing { aspect_ratio, ..Framing::default() }).include(self).camera()
    }

    /// The box around every visible vertex, as it is now posed.
    pub fn bounds(&self) -> Option<Bounds> {
        let upright = |point| Reach::of(point, Vec2::ZERO);
        let reach = reach_of(&self.placed_meshes(), Affine3A::IDENTITY, upright);
        reach
            .positive
            .is_finite()
            .then(|| Bounds { min: 0.0 - reach.negative, max: reach.positive })
    }

    /// Moves a scene that is far from the origin for its size, such as one in map coordinates, to
    /// the origin, and returns what it added to every root. Any other scene is left as it is.
    ///
    /// Call it before framing: far out, 32-bit floats are too coarse to aim with.
    pub fn recenter(&mut self) -> Vec3 {
        let Bounds { min, max } = rough_bounds(&self.placed_meshes()).unwrap_or_default();
        let center = min.midpoint(max);
        let is_remote = center.abs().max_element() > REMOTE * (max - min).max_element();
        if !(center.is_finite() && is_remote) {
            return Vec3::ZERO;
        }
        for root in self.tree.children(WORLD) {
            self.nodes[root].translate(-center);
        }
        -center
    }

    /// Every mesh that would be drawn, at its finest, with its world transform.
    pub(crate) fn placed_meshes(&self) -> Vec<PlacedMesh<'_>> {
        let runs = self.walk(None, "Framing", 1.0, &Gatherer(&self.shapes));
        runs.expect("it makes no tasks").concat()
    }
}

struct Gatherer<'a>(&'a Shapes);

impl<'a> Visitor for Gatherer<'a> {
    type Output = Vec<PlacedMesh<'a>>;

    fn begin(&self, _: usize) -> Self::Output {
        Vec::new()
    }

    fn visit(&self, meshes: &mut Self::Output, _: Slot, node: &Node, placed: &Placed) {
        if placed.opacity > 0.0 {
            for (mesh, _) in self.0.get(node.shape).shape.parts() {
                meshes.extend(instances(node, &placed.world).map(|world| (&**mesh, world)));
            }
        }
    }
}

//! Turning a scene into a DrawList, once a frame.

use std::slice;
use std::sync::{Arc, OnceLock};

use cerium_rendering::glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec3Swizzles};
use cerium_rendering::{
    Camera, DrawList, Light, LightKind, Object, ObjectChunk, PartId, Projection,
};
use cerium_taskmanager::TaskManager;

use crate::node::column_lengths;
use crate::shape::{Entry, Shapes};
use crate::tree::Slot;
use crate::walk::{Placed, Visitor};
use crate::{Node, Result, STEP_SECONDS, SceneGraph, Text};

/// The frame that a [snapshot](SceneGraph::snapshot) is for.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// Its width and height in pixels.
    pub size: [u32; 2],
    /// The moment that it shows, from 0 for the start of the latest step to 1 for its end.
    pub fraction: f32,
    /// A camera to use instead of the scene's.
    pub camera: Option<Camera>,
    /// Text to go over everything without being a part of the scene, such as a frame rate. It is
    /// measured in pixels.
    pub captions: &'a [Text],
    /// Text whose em is fewer pixels than this is not drawn but [listed](SceneGraph::labels), for a
    /// display that has letters of its own.
    pub smallest_text: f32,
}

impl View<'_> {
    /// A frame of this size that shows the scene as it now is, through its own camera.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: [width, height],
            fraction: 1.0,
            camera: None,
            captions: &[],
            smallest_text: 0.0,
        }
    }
}

impl SceneGraph {
    /// All that a frame shows: the world, the background, sprites and text. It is made by tasks on
    /// `manager`'s workers, with the same bits for any number of them, and changes nothing that a
    /// behaviour could depend on.
    pub fn snapshot(&mut self, manager: &TaskManager, view: &View) -> Result<DrawList> {
        let size = Vec2::from(view.size.map(|side| side.max(1) as f32));
        let fraction = view.fraction.clamp(0.0, 1.0);
        self.bend(manager, fraction)?;
        let camera = view.camera.unwrap_or_else(|| self.present_camera(size.x / size.y, fraction));
        let (mut list, graphics) = self.draw_world(manager, camera, fraction)?;
        self.draw_screen(&mut list, &graphics, &View { fraction, ..*view });
        Ok(list)
    }

    /// The world as `camera` sees it, for a frame of any size. It lacks what a
    /// [snapshot](Self::snapshot) lays out on the screen, and skins stay as they were last posed.
    ///
    /// A scene without lights gets [`Light::default_rig`].
    pub fn draw_list(&self, manager: &TaskManager, camera: Camera) -> Result<DrawList> {
        Ok(self.draw_world(manager, camera, 1.0)?.0)
    }

    /// Also returns the nodes that have a sprite or text to show.
    fn draw_world(
        &self,
        manager: &TaskManager,
        camera: Camera,
        fraction: f32,
    ) -> Result<(DrawList, Vec<(Slot, Placed)>)> {
        let emitter = Emitter { shapes: &self.shapes, camera: &camera, facing: OnceLock::new() };
        let batches = self.walk(Some(manager), "SceneGraph", fraction, &emitter)?;
        let mut list = DrawList::new(camera, Arc::clone(&self.shapes.parts));
        list.look = self.look.clone();
        list.time =
            self.time() - if self.clock.has_run { (1.0 - fraction) * STEP_SECONDS } else { 0.0 };
        list.chunks.reserve_exact(batches.len());
        let (mut graphics, mut has_lights) = (Vec::new(), false);
        for batch in batches {
            list.chunks.push(batch.objects);
            list.lights.extend(batch.lights);
            graphics.extend(batch.graphics);
            has_lights |= batch.has_lights;
        }
        if !has_lights {
            list.lights = Light::default_rig(&camera, self.look.shading);
        }
        Ok((list, graphics))
    }
}

struct Emitter<'a> {
    shapes: &'a Shapes,
    camera: &'a Camera,
    /// The turn that makes +Z face the camera, once a billboard has needed it.
    facing: OnceLock<Mat3A>,
}

#[derive(Default)]
struct Batch {
    objects: ObjectChunk,
    lights: Vec<Light>,
    /// Hidden ones count: switching off the last light must not bring on the default ones.
    has_lights: bool,
    graphics: Vec<(Slot, Placed)>,
}

impl Visitor for Emitter<'_> {
    type Output = Batch;

    fn begin(&self, nodes: usize) -> Batch {
        Batch { objects: ObjectChunk::with_capacity(nodes), ..Batch::default() }
    }

    #[inline(always)]
    fn visit(&self, batch: &mut Batch, slot: Slot, node: &Node, placed: &Placed) {
        let entry = self.shapes.get(node.shape);
        if node.extras.is_some() || node.faces_camera || entry.details.is_some() {
            self.visit_special(batch, slot, node, *placed);
        } else if placed.opacity > 0.0 {
            self.emit(batch, &entry.ids, node, placed);
        }
    }
}

impl Emitter<'_> {
    #[inline(always)]
    fn emit(&self, batch: &mut Batch, parts: &[PartId], node: &Node, placed: &Placed) {
        for &part in parts {
            let object = Object::new(part, placed.world).with_id(node.number);
            batch.objects.push(&self.shapes.parts, object.with_opacity(placed.opacity));
        }
    }

    #[inline(never)]
    fn visit_special(&self, batch: &mut Batch, slot: Slot, node: &Node, placed: Placed) {
        batch.has_lights |= node.light().is_some();
        if placed.opacity > 0.0 {
            batch.lights.extend(node.light().map(|light| place_light(light, &placed)));
            batch.graphics.extend(node.graphic().map(|_| (slot, placed)));
            for mut world in instances(node, &placed.world) {
                if node.faces_camera {
                    world.matrix3 = self.facing(&node.transform, &world);
                }
                let parts = self.level_of_detail(self.shapes.get(node.shape), &world);
                self.emit(batch, parts, node, &Placed { world, ..placed });
            }
        }
    }

    /// The camera's axes, with a node's size in the world and its own turn about Z.
    fn facing(&self, local: &Affine3A, world: &Affine3A) -> Mat3A {
        let [x, y] = local.x_axis.xy().normalize_or(Vec2::X).to_array();
        let turn = Mat3A::from_cols_array(&[x, y, 0.0, -y, x, 0.0, 0.0, 0.0, 1.0]);
        let facing = self.facing.get_or_init(|| {
            let [right, up, forward] = self.camera.axes().map(Vec3A::from);
            Mat3A::from_cols(right, up, -forward)
        });
        *facing * turn * Mat3A::from_diagonal(column_lengths(&world.matrix3))
    }

    fn level_of_detail<'e>(&self, entry: &'e Entry, world: &Affine3A) -> &'e [PartId] {
        let Some(details) = &entry.details else { return &entry.ids };
        let eye = Vec3::from(self.camera.pose.translation);
        // The distance, not the depth, so that turning the camera changes no level.
        let distance = world.transform_point3(details.center).distance(eye);
        let frame_height = match self.camera.projection {
            Projection::Perspective { y_fov, .. } => 2.0 * distance * libm::tanf(y_fov / 2.0),
            Projection::Pinhole { focal, principal, .. } => {
                distance * (2.0 * principal[1] + 1.0) / focal[1]
            }
            Projection::Orthographic { half_height, .. } => 2.0 * half_height.abs(),
        };
        let size = details.diameter * column_lengths(&world.matrix3).max_element() / frame_height;
        details.levels.iter().rfind(|(below, _)| size < *below).map_or(&entry.ids, |(_, ids)| ids)
    }
}

/// The world transform of each copy of a node's shape.
pub(crate) fn instances<'a>(node: &'a Node, world: &'a Affine3A) -> impl Iterator<Item = Affine3A> {
    let instances = node.extras.as_ref().and_then(|extras| extras.instances.as_deref());
    let places = instances.unwrap_or(slice::from_ref(world)).iter();
    places.map(move |&place| if instances.is_some() { *world * place } else { place })
}

/// Where `light` is, where it points and how bright it is, once its node is placed.
fn place_light(light: &Light, Placed { world, opacity }: &Placed) -> Light {
    let mut placed = Light { color: light.color * *opacity, ..*light };
    if let LightKind::Point { position, .. } | LightKind::Spot { position, .. } = &mut placed.kind {
        *position = world.transform_point3(*position);
    }
    if let LightKind::Directional { direction } | LightKind::Spot { direction, .. } =
        &mut placed.kind
    {
        *direction = world.transform_vector3(*direction).normalize_or_zero();
    }
    placed
}

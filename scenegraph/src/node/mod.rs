//! A node's own properties: all that its behaviours may change directly.
//!
//! A behaviour works on a draft of its node while other tasks read the node itself. So a node is
//! small and quick to copy: what few nodes have lies behind a pointer, and is copied on writing.

mod motion;

use std::any::Any;
use std::fmt;
use std::sync::{Arc, Mutex};

use cerium_rendering::glam::Affine3A;
use cerium_rendering::{Light, Projection};

use crate::screen::Graphic;
use crate::shape::ShapeKey;
use crate::step::ListEdit;
use crate::{Collider, Sprite, Text};
pub(crate) use motion::{column_lengths, with_column_lengths};

/// One thing in a scene. Index a [`SceneGraph`](crate::SceneGraph) by a [`NodeId`](crate::NodeId)
/// to reach it.
///
/// The methods that set a node up return it, so they chain:
///
/// ```
/// # use cerium_scenegraph::*;
/// # use cerium_rendering::glam::Vec3;
/// # let mut scene = SceneGraph::new();
/// let bullet = scene.add_empty();
/// scene[bullet]
///     .place(Vec3::new(0.0, 1.0, 0.0))
///     .set_collider(Collider::sphere(0.2))
///     .on_move(|bullet, tick| bullet.translate(Vec3::NEG_Z * 40.0 * tick.seconds))
///     .on_collision(|_, _, tick| tick.remove_self());
/// ```
pub struct Node {
    /// From the node's own coordinates to its parent's, or to the world's if it has none.
    pub transform: Affine3A,
    /// From 0 to 1. It fades the node and its descendants, and dims their lights.
    pub opacity: f32,
    /// Whether the node and its descendants are drawn and give light. Hidden nodes still move and
    /// collide.
    pub visible: bool,
    /// Whether its shape is turned so that +Z faces the camera. Its size and its turn about Z stay.
    pub faces_camera: bool,
    /// Whether its behaviours and actions go on while the scene is
    /// [paused](crate::SceneGraph::paused).
    pub ignores_pause: bool,
    /// Whether it came to its place at once, and is not to be drawn on the way there.
    pub(crate) has_jumped: bool,
    /// Nodes count from 1 in the order of their making.
    pub(crate) number: u32,
    pub(crate) shape: ShapeKey,
    pub(crate) extras: Option<Arc<Extras>>,
    /// Changes to its behaviours that are yet to be made. The mutex is never locked: it only lets
    /// tasks share a node whose behaviours are not `Sync`.
    pub(crate) list_edits: Option<Box<Mutex<Vec<ListEdit>>>>,
}

#[derive(Clone, Default)]
pub(crate) struct Extras {
    pub collider: Option<Collider>,
    pub data: Option<Arc<dyn Any + Send + Sync>>,
    pub instances: Option<Arc<[Affine3A]>>,
    pub camera: Option<Box<Projection>>,
    pub light: Option<Box<Light>>,
    pub graphic: Option<Box<Graphic>>,
}

impl Node {
    pub(crate) const EMPTY: Self = Self {
        transform: Affine3A::IDENTITY,
        opacity: 1.0,
        visible: true,
        faces_camera: false,
        ignores_pause: false,
        has_jumped: false,
        number: 0,
        shape: ShapeKey::NONE,
        extras: None,
        list_edits: None,
    };

    /// What a frame's [ids](cerium_rendering::Frame::ids) hold where the node is seen. Nodes count
    /// from 1 in the order of their making, which is also the order of their commands.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Its collider.
    pub fn collider(&self) -> Option<&Collider> {
        self.extras.as_ref()?.collider.as_ref()
    }

    /// Gives it a collider, or with `None` takes that away.
    pub fn set_collider(&mut self, collider: impl Into<Option<Collider>>) -> &mut Self {
        self.extras_mut().collider = collider.into();
        self
    }

    /// The value that it carries, if that is a `T`.
    pub fn data<T: Any>(&self) -> Option<&T> {
        self.extras.as_ref()?.data.as_ref()?.downcast_ref()
    }

    /// The value that it carries, if that is a `T`.
    pub fn data_mut<T: Any + Clone + Send + Sync>(&mut self) -> Option<&mut T> {
        let copy = Arc::new(self.data::<T>()?.clone());
        Arc::get_mut(self.extras_mut().data.insert(copy))?.downcast_mut()
    }

    /// Gives it a value to carry in place of any other, such as its health or the damage that it
    /// does. Unlike a behaviour's own state, other nodes can read it.
    pub fn set_data(&mut self, data: impl Any + Send + Sync) -> &mut Self {
        self.extras_mut().data = Some(Arc::new(data));
        self
    }

    /// Its light, in its own coordinates.
    pub fn light(&self) -> Option<&Light> {
        self.extras.as_ref()?.light.as_deref()
    }

    /// Gives it a light, in its own coordinates, or with `None` takes that away.
    pub fn set_light(&mut self, light: impl Into<Option<Light>>) -> &mut Self {
        self.extras_mut().light = light.into().map(Box::new);
        self
    }

    /// Its lens, if it is a camera.
    pub fn projection(&self) -> Option<&Projection> {
        self.extras.as_ref()?.camera.as_deref()
    }

    /// Its lens, if it is a camera.
    pub fn projection_mut(&mut self) -> Option<&mut Projection> {
        self.extras_mut().camera.as_deref_mut()
    }

    /// The text that it shows.
    pub fn text(&self) -> Option<&Text> {
        match self.graphic()? {
            Graphic::Text(text) => Some(text),
            Graphic::Sprite(_) => None,
        }
    }

    /// The text that it shows.
    pub fn text_mut(&mut self) -> Option<&mut Text> {
        match self.extras_mut().graphic.as_deref_mut()? {
            Graphic::Text(text) => Some(text),
            Graphic::Sprite(_) => None,
        }
    }

    /// Changes what its text says. A node that has none gets one, in the default style.
    pub fn set_text(&mut self, string: impl Into<String>) {
        match self.text_mut() {
            Some(text) => text.string = string.into(),
            None => self.set_graphic(Graphic::Text(Text::new(string))),
        }
    }

    /// The sprite that it shows.
    pub fn sprite_mut(&mut self) -> Option<&mut Sprite> {
        match self.extras_mut().graphic.as_deref_mut()? {
            Graphic::Sprite(sprite) => Some(sprite),
            Graphic::Text(_) => None,
        }
    }

    pub(crate) fn graphic(&self) -> Option<&Graphic> {
        self.extras.as_ref()?.graphic.as_deref()
    }

    pub(crate) fn set_graphic(&mut self, graphic: Graphic) {
        self.extras_mut().graphic = Some(Box::new(graphic));
    }

    pub(crate) fn extras_mut(&mut self) -> &mut Extras {
        Arc::make_mut(self.extras.get_or_insert_default())
    }

    #[inline]
    pub(crate) fn draft(&self) -> Self {
        Self { extras: self.extras.clone(), list_edits: None, ..*self }
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node")
            .field("number", &self.number)
            .field("transform", &self.transform)
            .field("opacity", &self.opacity)
            .field("visible", &self.visible)
            .finish_non_exhaustive()
    }
}

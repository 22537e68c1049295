//! The part of glTF's JSON that is drawn, with the specification's names and defaults.
//!
//! The `gltf` crate is not used: it panics on some malformed files, and refuses some valid ones,
//! such as any with an empty scene. Here an index is a plain number, checked where it is followed.

mod animation;
mod material;
mod mesh;

use anyhow::{Context, Result};
use serde::Deserialize;

pub use animation::*;
pub use material::*;
pub use mesh::*;

/// One of the document's top-level arrays.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Table<T>(pub Vec<T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Entry> Table<T> {
    /// Hands entry `index` to `read`, and names the entry in any error.
    pub fn read<'a, U>(&'a self, index: usize, read: impl FnOnce(&'a T) -> Result<U>) -> Result<U> {
        let name = || format!("{} {index}", T::NOUN);
        let entry = self.0.get(index).with_context(|| format!("{} does not exist", name()))?;
        read(entry).with_context(name)
    }
}

/// What a [`Table`] holds.
pub trait Entry {
    const NOUN: &str;
}

macro_rules! entries {
    ($($entry:ty => $noun:literal),* $(,)?) => {
        $(impl Entry for $entry { const NOUN: &str = $noun; })*
    };
}

entries! {
    Accessor => "accessor", Animation => "animation", AnimationSampler => "sampler",
    Buffer => "buffer", BufferView => "bufferView", Camera => "camera",
    Image => "image", Light => "light", Material => "material", Mesh => "mesh", Node => "node",
    Sampler => "sampler", Scene => "scene", Skin => "skin", Texture => "texture",
}

/// What must be known before the rest can be trusted to have this schema.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF document")]
pub struct Preamble {
    pub asset: Asset,
    #[serde(default)]
    pub extensions_required: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    pub version: String,
    pub min_version: Option<String>,
}

/// Only what may name other files, which can be read from a document that is otherwise at fault.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resources {
    pub buffers: Vec<Buffer>,
    pub images: Vec<Image>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub scene: Option<usize>,
    pub scenes: Table<Scene>,
    pub nodes: Table<Node>,
    pub cameras: Table<Camera>,
    pub meshes: Table<Mesh>,
    pub skins: Table<Skin>,
    pub animations: Table<Animation>,
    pub materials: Table<Material>,
    pub textures: Table<Texture>,
    pub samplers: Table<Sampler>,
    pub images: Table<Image>,
    pub accessors: Table<Accessor>,
    pub buffer_views: Table<BufferView>,
    pub buffers: Table<Buffer>,
    pub extensions: DocumentExtensions,
}

impl Document {
    /// How many elements an accessor says that it has.
    pub fn count(&self, accessor: usize) -> Result<u32> {
        self.accessors.read(accessor, |accessor| Ok(accessor.count))
    }
}

#[derive(Default, Deserialize)]
pub struct DocumentExtensions {
    #[serde(default, rename = "KHR_lights_punctual")]
    pub punctual: Lights,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    pub lights: Table<Light>,
}

#[derive(Default, Deserialize)]
pub struct NodeLight {
    pub light: Option<usize>,
}

#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    /// In 64 bits, as the translation is, for the sake of remote models.
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub mesh: Option<usize>,
    pub camera: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: NodeLight,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Box<Instancing>>,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub struct Camera {
    pub name: Option<Box<str>>,
    #[serde(flatten)]
    pub lens: Lens,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Lens {
    Perspective { perspective: Perspective },
    Orthographic { orthographic: Orthographic },
}

#[derive(Deserialize)]
pub struct Perspective {
    pub yfov: f32,
    pub znear: f32,
    pub zfar: Option<f32>,
}

#[derive(Deserialize)]
pub struct Orthographic {
    pub ymag: f32,
    pub znear: f32,
    pub zfar: f32,
}

#[derive(Deserialize)]
pub struct Light {
    #[serde(rename = "type")]
    pub kind: LightKind,
    pub color: Option<[f32; 3]>,
    pub intensity: Option<f32>,
    pub range: Option<f32>,
    #[serde(default)]
    pub spot: Spot,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LightKind {
    Directional,
    Point,
    Spot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spot {
    pub inner_cone_angle: f32,
    pub outer_cone_angle: Option<f32>,
}

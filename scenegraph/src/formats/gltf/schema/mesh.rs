//! Meshes, and the accessors and buffers that hold their numbers.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Accessors, by the names of what they hold.
pub type Attributes = BTreeMap<String, usize>;

#[derive(Deserialize)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub weights: Vec<f32>,
}

#[derive(Deserialize)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    #[serde(default)]
    pub targets: Vec<Attributes>,
    #[cfg(feature = "draco")]
    #[serde(default)]
    pub extensions: PrimitiveExtensions,
}

#[cfg(feature = "draco")]
#[derive(Default, Deserialize)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<crate::formats::gltf::draco::Extension>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Sparse>,
    /// Some exporters write `null` for a bound that is not finite.
    #[serde(default)]
    pub min: Vec<Option<f64>>,
    #[serde(default)]
    pub max: Vec<Option<f64>>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: u32,
    pub indices: SparseArray,
    pub values: SparseArray,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseArray {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    /// Given for indices only.
    pub component_type: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    #[cfg(feature = "meshopt")]
    #[serde(default)]
    pub extensions: BufferViewExtensions,
}

#[cfg(feature = "meshopt")]
#[derive(Default, Deserialize)]
pub struct BufferViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<crate::formats::gltf::meshopt::Extension>,
}

#[derive(Deserialize)]
pub struct Buffer {
    pub uri: Option<String>,
}

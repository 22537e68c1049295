//! A generated scene, written out as glTF.
//!
//! Going through a file means that generated scenes take the same road as a user's: the loader,
//! the library and the scene graph. It also lets another process read them. The file holds only
//! what that loader reads, so it lacks the bounds that glTF asks of positions.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use anyhow::Result;
use cerium::glam::{Affine3A, Mat4, Vec3, camera};
use cerium::rendering::{AlphaMode, Geometry};
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;

/// How many cameras a flight has.
pub const VIEWS: usize = 12;

// glTF takes these numbers from OpenGL.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const LINEAR_MIPMAP_NEAREST: u32 = 9985;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

/// A material. By default it is opaque, one-sided, lit white.
pub struct Paint {
    pub color: [f32; 4],
    pub image: Option<RgbaImage>,
    /// Without one, PBR shading makes it a plastic with a soft sheen.
    pub relief: Option<Relief>,
    /// Whether two mip levels are blended, rather than the nearest taken.
    pub trilinear: bool,
    pub alpha: AlphaMode,
    pub two_sided: bool,
    pub unlit: bool,
}

/// The maps that only PBR shading reads.
pub struct Relief {
    pub normals: RgbaImage,
    /// Occlusion, roughness and metalness.
    pub finish: RgbaImage,
}

impl Default for Paint {
    fn default() -> Self {
        Self {
            color: [1.0; 4],
            image: None,
            relief: None,
            trilinear: false,
            alpha: AlphaMode::Opaque,
            two_sided: false,
            unlit: false,
        }
    }
}

impl Paint {
    pub fn plain(red: f32, green: f32, blue: f32) -> Self {
        Self { color: [red, green, blue, 1.0], ..Self::default() }
    }

    pub fn textured(image: RgbaImage) -> Self {
        Self { image: Some(image), ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub struct MaterialId(usize);

#[derive(Clone, Copy)]
pub struct MeshId(usize);

/// A scene under construction. Every node is a root.
pub struct Model {
    document: Value,
    buffer: Vec<u8>,
}

impl Model {
    /// A scene that holds nothing but a white sun.
    pub fn sunlit() -> Self {
        let document = json!({
            "asset": { "version": "2.0" },
            "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_unlit"],
        });
        let mut model = Self { document, buffer: Vec::new() };
        model.light(Vec3::splat(0.75), Vec3::new(-0.5, -0.8, -0.6));
        model
    }

    /// Adds a directional light.
    pub fn light(&mut self, color: Vec3, direction: Vec3) {
        let lights = &mut self.document["extensions"]["KHR_lights_punctual"]["lights"];
        let light = append(lights, json!({ "type": "directional", "color": color.to_array() }));
        let node = json!({ "extensions": { "KHR_lights_punctual": { "light": light } } });
        self.node(node, pose(Vec3::ZERO, direction));
    }

    /// Adds [`VIEWS`] cameras. `path` gives an eye and its target for each time from 0 up to 1.
    pub fn flight(&mut self, near: f32, path: impl Fn(f32) -> [Vec3; 2]) {
        let lens = json!({ "type": "perspective", "perspective": { "yfov": 0.8, "znear": near } });
        let camera = self.add("cameras", lens);
        for view in 0..VIEWS {
            let [eye, target] = path(view as f32 / VIEWS as f32);
            self.node(json!({ "camera": camera }), pose(eye, target));
        }
    }

    pub fn material(&mut self, paint: Paint) -> MaterialId {
        let mut material = match paint.alpha {
            AlphaMode::Opaque => json!({}),
            AlphaMode::Mask { cutoff } => json!({ "alphaMode": "MASK", "alphaCutoff": cutoff }),
            AlphaMode::Blend | AlphaMode::Add | AlphaMode::Multiply => {
                json!({ "alphaMode": "BLEND" })
            }
        };
        material["doubleSided"] = json!(paint.two_sided);
        if paint.unlit {
            material["extensions"]["KHR_materials_unlit"] = json!({});
        }
        let base = &mut material["pbrMetallicRoughness"];
        base["baseColorFactor"] = json!(paint.color);
        if let Some(image) = &paint.image {
            base["baseColorTexture"]["index"] = json!(self.texture(image, paint.trilinear));
        }
        if let Some(Relief { normals, finish }) = &paint.relief {
            let [normals, finish] =
                [normals, finish].map(|it| json!({ "index": self.texture(it, paint.trilinear) }));
            base["metallicRoughnessTexture"] = finish.clone();
            (material["normalTexture"], material["occlusionTexture"]) = (normals, finish);
        } else {
            (base["metallicFactor"], base["roughnessFactor"]) = (json!(0.0), json!(0.5));
        }
        MaterialId(self.add("materials", material))
    }

    pub fn mesh(&mut self, geometry: &Geometry, MaterialId(material): MaterialId) -> MeshId {
        let Geometry { positions, normals, uvs, colors, triangles, .. } = geometry;
        let mut attributes = json!({ "POSITION": self.attribute(positions) });
        let others = [
            ("NORMAL", normals.as_deref().map(|normals| self.attribute(normals))),
            ("TEXCOORD_0", uvs.as_deref().map(|uvs| self.attribute(uvs))),
            ("COLOR_0", colors.as_deref().map(|colors| self.attribute(colors))),
        ];
        for (name, accessor) in others {
            if let Some(accessor) = accessor {
                attributes[name] = json!(accessor);
            }
        }
        let indices = self.accessor(triangles.as_flattened(), "SCALAR", UNSIGNED_INT);
        let primitive =
            json!({ "attributes": attributes, "indices": indices, "material": material });
        MeshId(self.add("meshes", json!({ "primitives": [primitive] })))
    }

    pub fn place(&mut self, MeshId(mesh): MeshId, transform: Affine3A) {
        self.node(json!({ "mesh": mesh }), transform);
    }

    /// Adds a mesh that is shown once, where it is.
    pub fn solid(&mut self, geometry: &Geometry, paint: Paint) {
        let material = self.material(paint);
        let mesh = self.mesh(geometry, material);
        self.place(mesh, Affine3A::IDENTITY);
    }

    pub fn save(mut self) -> Result<SavedModel> {
        let saved = SavedModel(tempfile::tempdir()?);
        self.add("buffers", json!({ "uri": "model.bin", "byteLength": self.buffer.len() }));
        fs::write(saved.0.path().join("model.bin"), &self.buffer)?;
        fs::write(saved.path(), serde_json::to_vec(&self.document)?)?;
        Ok(saved)
    }

    fn node(&mut self, mut node: Value, transform: Affine3A) {
        node["matrix"] = json!(Mat4::from(transform).to_cols_array());
        self.add("nodes", node);
    }

    fn texture(&mut self, image: &RgbaImage, trilinear: bool) -> usize {
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, ImageFormat::Png).expect("writing to memory cannot fail");
        let view = self.view(png.get_ref());
        let source = self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        let filter = if trilinear { LINEAR_MIPMAP_LINEAR } else { LINEAR_MIPMAP_NEAREST };
        let sampler = self.add("samplers", json!({ "minFilter": filter }));
        self.add("textures", json!({ "source": source, "sampler": sampler }))
    }

    fn attribute<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.accessor(values, &format!("VEC{N}"), FLOAT)
    }

    fn accessor<T: bytemuck::Pod>(&mut self, values: &[T], kind: &str, component: u32) -> usize {
        let (view, count) = (self.view(bytemuck::cast_slice(values)), values.len());
        let accessor =
            json!({ "bufferView": view, "count": count, "type": kind, "componentType": component });
        self.add("accessors", accessor)
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let start = self.buffer.len().next_multiple_of(4);
        self.buffer.resize(start, 0);
        self.buffer.extend_from_slice(bytes);
        let view = json!({ "buffer": 0, "byteOffset": start, "byteLength": bytes.len() });
        self.add("bufferViews", view)
    }

    fn add(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.document[list], item)
    }
}

/// A model in a temporary folder, which goes when this does.
pub struct SavedModel(TempDir);

impl SavedModel {
    pub fn path(&self) -> PathBuf {
        self.0.path().join("model.gltf")
    }
}

/// Adds `item` to a JSON array that may not exist yet, and returns its index.
fn append(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let items = list.as_array_mut().expect("only arrays are appended to");
    items.push(item);
    items.len() - 1
}

/// Where something at `eye` stands when its -Z points at `target`.
fn pose(eye: Vec3, target: Vec3) -> Affine3A {
    camera::rh::view::look_at_affine3a(eye, target, Vec3::Y).inverse()
}

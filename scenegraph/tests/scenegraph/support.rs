//! Small model files, and ways to see what they load as.

use std::fs;
use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytemuck::Pod;
use cerium_rendering::glam::{Affine3A, DVec3, Vec3};
use cerium_rendering::{Camera, DrawList, Geometry, Material, Projection, Texture};
use cerium_scenegraph::{Library, LoadOptions, Result, SceneGraph};
use cerium_taskmanager::{Config, MemoryModel, TaskManager};
use image::{DynamicImage, ImageFormat, RgbImage};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use serde_json::{Value, json};

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

pub const BYTE: u32 = 5120;
pub const UNSIGNED_BYTE: u32 = 5121;
pub const SHORT: u32 = 5122;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const UNSIGNED_INT: u32 = 5125;
pub const FLOAT: u32 = 5126;

/// A glTF file under construction.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node that shows one [`TRIANGLE`], whose positions are accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "triangle", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.attribute("POSITION", &TRIANGLE, FLOAT, "VEC3");
        file
    }

    /// The triangle, with texture coordinates and the image at `uri`.
    pub fn textured(uri: &str) -> Self {
        let mut file = Self::triangle();
        file.attribute("TEXCOORD_0", &[[0f32, 0.0], [1.0, 0.0], [0.0, 1.0]], FLOAT, "VEC2");
        file.primitive()["material"] = json!(0);
        file.json["materials"] =
            json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        file.json["textures"] = json!([{"source": 0}]);
        file.json["images"] = json!([{"uri": uri}]);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view<T: Pod>(&mut self, data: &[T]) -> usize {
        let view =
            json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(data)});
        self.buffer.extend(bytemuck::cast_slice::<T, u8>(data));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod>(&mut self, data: &[T], component: u32, kind: &str) -> usize {
        let (view, count) = (self.view(data), data.len());
        let accessor =
            json!({"bufferView": view, "componentType": component, "count": count, "type": kind});
        self.push("accessors", accessor)
    }

    /// Gives the primitive an attribute, and returns its accessor.
    pub fn attribute<T: Pod>(
        &mut self,
        name: &str,
        data: &[T],
        component: u32,
        kind: &str,
    ) -> &mut Value {
        let accessor = self.accessor(data, component, kind);
        self.primitive()["attributes"][name] = json!(accessor);
        &mut self.json["accessors"][accessor]
    }

    /// As JSON that finds its buffer at `uri`.
    pub fn with_buffer_at(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = json!(uri);
        serde_json::to_vec_pretty(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec(&self.json).unwrap();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let chunk = |kind: &[u8], data: &[u8]| [&word(data.len()), kind, data].concat();
        let chunks = [chunk(b"JSON", &json), chunk(b"BIN\0", &self.buffer)].concat();
        [b"glTF", &word(2), &word(12 + chunks.len()), &chunks[..]].concat()
    }

    pub fn load(&self) -> Result<Library> {
        load("model.glb", self.glb())
    }

    pub fn draw_list(&self) -> DrawList {
        drawn(self.load())
    }

    fn push(&mut self, table: &str, entry: Value) -> usize {
        let table = self.json[table].as_array_mut().unwrap();
        table.push(entry);
        table.len() - 1
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

pub fn png(width: u32, height: u32) -> Vec<u8> {
    encode(RgbImage::new(width, height), ImageFormat::Png)
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// As Windows saves "Unicode" text.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64(bytes))
}

pub fn load(name: &str, contents: impl AsRef<[u8]>) -> Result<Library> {
    load_first(&[(name, contents.as_ref())])
}

/// Writes the files into a new folder, and loads the first.
pub fn load_first(files: &[(&str, &[u8])]) -> Result<Library> {
    load_first_with(files, LoadOptions::default())
}

pub fn load_first_with(files: &[(&str, &[u8])], options: LoadOptions) -> Result<Library> {
    Library::load_with(write_all(files).path().join(files[0].0), options)
}

pub fn write_all(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

pub fn scene(library: &Library) -> SceneGraph {
    let mut scene = SceneGraph::new();
    scene.spawn_all(library);
    scene
}

#[track_caller]
pub fn drawn(library: Result<Library>) -> DrawList {
    draw_list(&scene(&library.unwrap()))
}

pub fn draw_list(scene: &SceneGraph) -> DrawList {
    draw_list_on(1, scene)
}

pub fn draw_list_on(workers: usize, scene: &SceneGraph) -> DrawList {
    let manager = TaskManager::new(Config { workers, memory: MemoryModel::Direct }).unwrap();
    let projection = Projection::Perspective { y_fov: 1.0, near: 0.1, far: 10.0 };
    scene.draw_list(&manager, Camera { pose: Affine3A::IDENTITY, projection }).unwrap()
}

pub fn geometry(list: &DrawList, object: usize) -> Geometry {
    list.parts.mesh(list.objects().nth(object).unwrap().part()).geometry()
}

pub fn material(list: &DrawList, object: usize) -> &Material {
    list.parts.material(list.objects().nth(object).unwrap().part())
}

/// An attribute's value at each corner of each triangle.
pub fn corners<T: Copy>(geometry: &Geometry, attribute: &[T]) -> Vec<T> {
    geometry.triangles.as_flattened().iter().map(|&vertex| attribute[vertex as usize]).collect()
}

pub fn line_ends(geometry: &Geometry) -> Vec<[f32; 3]> {
    geometry.lines.as_flattened().iter().map(|&end| geometry.positions[end as usize]).collect()
}

pub fn point_places(geometry: &Geometry) -> Vec<[f32; 3]> {
    geometry.points.iter().map(|&point| geometry.positions[point as usize]).collect()
}

/// The full-size image, in rows from the top.
pub fn texels(texture: &Texture) -> Vec<[u8; 4]> {
    texture.tapestries().next().unwrap().1.as_chunks().0.to_vec()
}

/// Where the corners of every triangle are in the world, in draw order.
pub fn world_corners(list: &DrawList) -> Vec<[f32; 3]> {
    let mut all = Vec::new();
    for object in list.objects() {
        let geometry = list.parts.mesh(object.part()).geometry();
        let place =
            |corner: [f32; 3]| object.transform().transform_point3(corner.into()).to_array();
        all.extend(corners(&geometry, &geometry.positions).into_iter().map(place));
    }
    all
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, expected: [f32; 3]) {
    let found = found.into();
    assert!(found.abs_diff_eq(expected.into(), 1e-5), "{found} is not {expected:?}");
}

/// Asserts that loading failed with a message that names the file, and holds `cause`.
#[track_caller]
pub fn assert_refused(result: Result<Library>, cause: &str) {
    let Err(error) = result else { panic!("loaded, instead of failing with {cause:?}") };
    let message = error.to_string();
    assert!(message.contains("model.") && message.contains(cause), "{message:?} lacks {cause:?}");
}

/// Asserts that loading went on, with one warning, which holds `cause`.
#[track_caller]
pub fn assert_warned(result: Result<Library>, cause: &str) {
    let library = result.unwrap();
    let warnings = library.warnings();
    assert!(warnings.len() == 1 && warnings[0].contains(cause), "{warnings:?} lack {cause:?}");
}

/// Asserts that a model is [`TRIANGLE`], 2 mm wide, at a place on a survey's grid.
#[track_caller]
pub fn assert_millimetre_triangle(result: Result<Library>) {
    let library = result.unwrap();
    let corners = world_corners(&draw_list(&scene(&library)));
    assert_eq!(corners.len(), 3);
    for (found, unit) in corners.into_iter().zip(TRIANGLE) {
        let found = library.origin() + Vec3::from(found).as_dvec3();
        let expected =
            DVec3::new(512_345.001, 5_412_345.002, 300.0) + Vec3::from(unit).as_dvec3() * 0.002;
        assert!(found.abs_diff_eq(expected, 1e-7), "{found} is not {expected}");
    }
}

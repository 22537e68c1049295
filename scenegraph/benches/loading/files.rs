//! One wavy sheet, written in every format.

use std::io::Cursor;

use bytemuck::cast_slice;
use image::{ImageFormat, Rgb, RgbImage};
use meshoptimizer_rs::{Workspace, codec};
use serde_json::{Value, json};

type Writer = fn(&Sheet) -> Vec<u8>;

/// Each format's name, its extension, and what writes it.
pub const WRITERS: [(&str, &str, Writer); 11] = [
    ("GLB", "glb", |sheet| sheet.glb(None)),
    ("GLB with a PNG", "glb", |sheet| sheet.glb(Some(ImageFormat::Png))),
    ("GLB with a JPEG", "glb", |sheet| sheet.glb(Some(ImageFormat::Jpeg))),
    ("GLB, meshopt", "glb", Sheet::meshopt),
    ("GLB, Draco, small meshes", "glb", Sheet::draco),
    ("OBJ", "obj", Sheet::obj),
    ("STL, binary", "stl", Sheet::binary_stl),
    ("STL, text", "stl", Sheet::text_stl),
    ("PLY, binary", "ply", Sheet::binary_ply),
    ("PLY, text", "ply", Sheet::text_ply),
    ("XML", "xml", Sheet::xml),
];

pub struct Sheet {
    side: u32,
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Sheet {
    pub fn new(side: u32) -> Self {
        let grid = |side: u32| (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)));
        let position = |(x, y)| {
            let [x, y] = [x, y].map(|steps: u32| steps as f32 / side as f32);
            [x, y, (9.0 * x).sin() * (7.0 * y).cos() / 10.0]
        };
        let square = |(x, y): (u32, u32)| {
            let [low, high] = [y, y + 1].map(|row| row * (side + 1) + x);
            [[low, low + 1, high + 1], [low, high + 1, high]]
        };
        let (positions, triangles) = (grid(side + 1).map(position), grid(side).flat_map(square));
        Self { side, positions: positions.collect(), triangles: triangles.collect() }
    }

    /// A document whose two buffer views are the positions and the triangles.
    fn document(&self) -> Value {
        let lengths = [size_of_val(&*self.positions), size_of_val(&*self.triangles)];
        json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": lengths[0] / 12, "type": "VEC3"},
                {"bufferView": 1, "componentType": 5125, "count": lengths[1] / 4, "type": "SCALAR"},
            ],
            "bufferViews": [
                {"buffer": 0, "byteLength": lengths[0], "byteStride": 12},
                {"buffer": 0, "byteLength": lengths[1], "byteOffset": lengths[0]},
            ],
            "buffers": [{}],
        })
    }

    fn glb(&self, texture: Option<ImageFormat>) -> Vec<u8> {
        let mut json = self.document();
        let mut binary = [cast_slice(&self.positions), cast_slice(&self.triangles)].concat();
        if let Some(format) = texture {
            let texel = |x: u32, y: u32| Rgb([x as u8, y as u8, (x * y % 23) as u8]);
            let mut image = Cursor::new(Vec::new());
            let side = 4 * self.side;
            RgbImage::from_fn(side, side, texel).write_to(&mut image, format).unwrap();
            let (start, length) = (binary.len(), image.get_ref().len());
            binary.extend(image.into_inner());
            let mut push = |table: &str, entry| json[table].as_array_mut().unwrap().push(entry);
            push("bufferViews", json!({"buffer": 0, "byteOffset": start, "byteLength": length}));
            // The positions' x and y serve as texture coordinates.
            let count = self.positions.len();
            let uvs =
                json!({"bufferView": 0, "componentType": 5126, "count": count, "type": "VEC2"});
            push("accessors", uvs);
            json["images"] = json!([{"bufferView": 2}]);
            json["textures"] = json!([{"source": 0}]);
            json["materials"] =
                json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
            json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = json!(2);
            json["meshes"][0]["primitives"][0]["material"] = json!(0);
        }
        pack(&json, &binary)
    }

    fn meshopt(&self) -> Vec<u8> {
        let (count, indices) = (self.positions.len(), self.triangles.as_flattened());
        let workspace = &mut Workspace::default();
        let bytes = cast_slice(&self.positions);
        let vertices = codec::encode_vertex_buffer(bytes, count, 12, Default::default(), workspace);
        let triangles = codec::encode_index_buffer(indices, Default::default(), workspace);
        let streams = [vertices.unwrap(), triangles.unwrap()];
        let mut json = self.document();
        let views =
            [("ATTRIBUTES", count, 12, 0), ("TRIANGLES", indices.len(), 4, streams[0].len())];
        for (at, (mode, count, stride, start)) in views.into_iter().enumerate() {
            json["bufferViews"][at]["extensions"]["KHR_meshopt_compression"] = json!({
                "buffer": 0, "byteOffset": start, "byteLength": streams[at].len(),
                "mode": mode, "count": count, "byteStride": stride,
            });
        }
        pack(&json, &streams.concat())
    }

    /// As many copies of the tests' sample as have the sheet's triangles, each decoded on its own.
    fn draco(&self) -> Vec<u8> {
        let sample = include_bytes!("../../tests/scenegraph/samples/saddle-draco.glb");
        let end = 20 + usize::from(u16::from_le_bytes([sample[12], sample[13]]));
        let mut json: Value = serde_json::from_slice(&sample[20..end]).unwrap();
        let primitives = &mut json["meshes"][0]["primitives"];
        *primitives = vec![primitives[0].take(); self.triangles.len() / 32].into();
        pack(&json, &sample[end + 8..])
    }

    fn obj(&self) -> Vec<u8> {
        let vertices = self.positions.iter().map(|position| format!("v {}\n", words(position)));
        let face = |[a, b, c]: &[u32; 3]| format!("f {} {} {}\n", a + 1, b + 1, c + 1);
        vertices.chain(self.triangles.iter().map(face)).collect::<String>().into()
    }

    fn binary_stl(&self) -> Vec<u8> {
        let mut file = [&[0; 80][..], &(self.triangles.len() as u32).to_le_bytes()].concat();
        for corners in self.corners() {
            file.extend([&[0; 12], cast_slice(&corners), &[0; 2]].concat());
        }
        file
    }

    fn text_stl(&self) -> Vec<u8> {
        let facet = |corners: [[f32; 3]; 3]| {
            let vertices = corners.map(|corner| format!("vertex {}\n", words(&corner))).concat();
            format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
        };
        format!("solid\n{}endsolid\n", self.corners().map(facet).collect::<String>()).into()
    }

    fn ply_header(&self, format: &str) -> String {
        let (vertices, faces) = (self.positions.len(), self.triangles.len());
        format!(
            "ply\nformat {format} 1.0\nelement vertex {vertices}\n\
             property float x\nproperty float y\nproperty float z\n\
             element face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
        )
    }

    fn binary_ply(&self) -> Vec<u8> {
        let mut file = self.ply_header("binary_little_endian").into_bytes();
        file.extend(cast_slice::<_, u8>(&self.positions));
        file.extend(self.triangles.iter().flat_map(|it| [&[3u8], cast_slice(it)].concat()));
        file
    }

    fn text_ply(&self) -> Vec<u8> {
        let mut file = self.ply_header("ascii");
        file.extend(self.positions.iter().map(|position| words(position) + "\n"));
        file.extend(self.triangles.iter().map(|[a, b, c]| format!("3 {a} {b} {c}\n")));
        file.into()
    }

    fn xml(&self) -> Vec<u8> {
        let points: String = self.corners().flatten().map(|corner| words(&corner) + "\n").collect();
        let surface =
            format!("<surface name=\"sheet\"><coordinate>{points}</coordinate></surface>");
        format!("<OBJECT-3D>{surface}</OBJECT-3D>").into()
    }

    fn corners(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.positions[index as usize]))
    }
}

fn words([x, y, z]: &[f32; 3]) -> String {
    format!("{x:.6} {y:.6} {z:.6}")
}

fn pack(json: &Value, binary: &[u8]) -> Vec<u8> {
    let json = json.to_string();
    let [all, first, second] = [28 + json.len() + binary.len(), json.len(), binary.len()]
        .map(|it| (it as u32).to_le_bytes());
    [&b"glTF\x02\0\0\0"[..], &all, &first, b"JSON", json.as_bytes(), &second, b"BIN\0", binary]
        .concat()
}

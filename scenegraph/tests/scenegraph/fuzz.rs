//! Seeded damage to files of every kind. Each gives a scene, or a message of one line.

use cerium_scenegraph::{Library, Result};
use cerium_taskmanager::{Config, MemoryModel, TaskManager};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::*;
use crate::{compression, gltf_errors, images, ply, stl};

const OBJ: &str = "mtllib a.mtl\no a\nv 0 0 0 1 1 1\nv 2 0 0\nv 1 1 0\nv 2 2 1\nv 0 2 0\nvt 0 1\nvn 0 0 1\n\
    usemtl m\ns 1\nf 1/1 2/1 3/1 4/1 5/1\ng b\ns off\nf -1//1 -2//1 \\\n-3//1\nl 1 2 3\np 4\n";
const MTL: &str = "newmtl m\nKd 1 0 1\nNs 10\nd 0.5\nmap_Kd -s 2 2 -o 1 a.png\nmap_d b.png\n\
    bump -bm 2 b.png\nmap_Pm -s 3 a.png\nmap_Ke a.png\n";
/// What is spliced into a file, besides random bytes.
const SPLICES: [&str; 14] = [
    "",
    " ",
    "\n",
    "\r",
    "-",
    "0",
    "9",
    "/",
    "\\",
    "nan",
    "1e39",
    "4294967295",
    "-9223372036854775808",
    "é",
];

/// At a place, how many bytes are taken out, and what is put in.
type Damage = Vec<(Index, usize, Vec<u8>)>;

fn damage() -> impl Strategy<Value = Damage> {
    let splice = (any::<Index>(), 0..4usize, select(&SPLICES).prop_map(Vec::from));
    let byte = (any::<Index>(), Just(1), any::<u8>().prop_map(|byte| vec![byte]));
    prop::collection::vec(prop_oneof![splice, byte], 1..4)
}

fn damaged(file: impl AsRef<[u8]>, damage: &Damage) -> Vec<u8> {
    let mut file = file.as_ref().to_vec();
    for (place, length, bytes) in damage {
        let start = place.index(file.len());
        file.splice(start..file.len().min(start + length), bytes.iter().copied());
    }
    file
}

fn assert_handled(result: Result<Library>) {
    let sentences = match result {
        Err(error) => vec![error.to_string()],
        Ok(library) => {
            let mut scene = scene(&library);
            if library.animations().len() > 0 {
                let manager = TaskManager::new(Config { workers: 1, memory: MemoryModel::Direct });
                scene.pose(&manager.unwrap(), 0, 0.5).unwrap();
            }
            draw_list(&scene);
            library.warnings().to_vec()
        }
    };
    assert!(!sentences.concat().contains(char::is_control), "{sentences:?}");
}

/// The JSON pointer of every number in `value`.
fn numbers(value: &Value, pointer: &str) -> Vec<String> {
    let inside = |key: &dyn std::fmt::Display, value| numbers(value, &format!("{pointer}/{key}"));
    match value {
        Value::Number(_) => vec![pointer.to_owned()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(at, item)| inside(&at, item)).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, field)| inside(key, field)).collect()
        }
        _ => Vec::new(),
    }
}

/// The rich file and the compressed ones, taken apart so that both halves can be damaged.
fn gltf_files() -> Vec<Gltf> {
    let split = |glb: &&[u8]| {
        let end = 20 + usize::from(u16::from_le_bytes([glb[12], glb[13]]));
        Gltf { json: serde_json::from_slice(&glb[20..end]).unwrap(), buffer: glb[end + 8..].into() }
    };
    compression::SADDLES.iter().map(split).chain([gltf_errors::rich()]).collect()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn gltf_with_other_numbers(
        changes in prop::collection::vec(
            (any::<Index>(), select(vec![0, 1, 2, 3, 5, 6, 5121, 5126, u32::MAX.into(), u64::MAX])),
            1..4,
        ),
    ) {
        for mut file in gltf_files() {
            let pointers = numbers(&file.json, "");
            for (place, number) in &changes {
                *file.json.pointer_mut(place.get::<String>(&pointers)).unwrap() = json!(number);
            }
            assert_handled(file.load());
        }
    }

    #[test]
    fn gltf_with_damaged_buffers(changes: [(Index, u8); 2]) {
        for mut file in gltf_files() {
            changes.iter().for_each(|(place, byte)| *place.get_mut(&mut file.buffer) = *byte);
            assert_handled(file.load());
        }
    }

    #[test]
    fn damaged_obj_and_mtl(damage in damage()) {
        for (obj, mtl) in [(damaged(OBJ, &damage), MTL.into()), (OBJ.into(), damaged(MTL, &damage))] {
            let (a, b) = (png(2, 2), png(1, 3));
            assert_handled(load_first(&[("model.obj", &obj), ("a.mtl", &mtl), ("a.png", &a), ("b.png", &b)]));
        }
    }

    #[test]
    fn damaged_stl_and_ply(damage in damage()) {
        assert_handled(load("model.stl", damaged(stl::TEXT, &damage)));
        assert_handled(load("model.stl", damaged(stl::binary(b"COLOR=rgba", 2, &[1, 2]), &damage)));
        assert_handled(load("model.ply", damaged(ply::triangle(), &damage)));
        assert_handled(load("model.ply", damaged(ply::binary("big", "\n"), &damage)));
    }

    #[test]
    fn damaged_images(damage in damage(), sample in select(images::SAMPLES)) {
        assert_handled(images::with_image(&damaged(sample, &damage)));
    }
}

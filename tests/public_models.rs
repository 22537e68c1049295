//! Other people's models, such as Khronos's glTF samples. They are not shipped, so this test runs
//! only on request, over the folder that `CERIUM_TEST_MODELS` names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cerium::prelude::*;

const SIDE: u32 = 96;
/// A model that requires one of these is refused, with its name.
const COMPRESSIONS: [&str; 2] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression"];

fn models(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let (folders, mut files): (Vec<_>, Vec<_>) = paths.partition(|path| path.is_dir());
    files.retain(|file| file.extension().is_some_and(|it| it == "gltf" || it == "glb"));
    files.extend(folders.iter().flat_map(|folder| models(folder)));
    files
}

fn picture(scene: &SceneGraph, config: Config) -> cerium::Result<Vec<u8>> {
    let manager = Rc::new(TaskManager::new(config)?);
    let list = scene.draw_list(&manager, scene.framing_camera(1.0).unwrap())?;
    let mut frame = Frame::new(SIDE, SIDE)?;
    Renderer::new(manager, Default::default())?.draw(&list, &mut frame)?;
    Ok(frame.pixels().to_vec())
}

#[test]
#[ignore = "needs CERIUM_TEST_MODELS to name a folder of glTF files"]
fn every_model_is_drawn_alike_on_any_machine_and_from_any_container() -> cerium::Result<()> {
    let models = models(std::env::var_os("CERIUM_TEST_MODELS").unwrap().as_ref());
    assert!(!models.is_empty());
    let mut by_name = HashMap::new();
    for model in &models {
        println!("{}", model.display());
        let library = match Library::load(model) {
            Err(error) if COMPRESSIONS.iter().any(|name| error.to_string().contains(name)) => {
                continue;
            }
            loaded => loaded?,
        };
        let mut scene = SceneGraph::new();
        scene.spawn_all(&library);
        let direct = picture(&scene, Config { workers: 1, memory: MemoryModel::Direct })?;
        let cell = picture(&scene, Config { workers: 3, memory: MemoryModel::Cell })?;
        assert!(direct == cell, "the memory models differ");
        assert!(direct.chunks(4).any(|pixel| *pixel != direct[..4]), "the picture is blank");
        let namesake = by_name.entry(model.file_stem()).or_insert(cell);
        assert!(*namesake == direct, "another container of this model differs");
    }
    Ok(())
}

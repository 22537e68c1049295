//! Other people's models, such as Khronos's glTF samples. They are not shipped, so this test runs
//! only on request, over the folder that `CERIUM_TEST_MODELS` names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cerium::prelude::*;
use cerium::scenegraph::EXTENSIONS;

const SIDE: u32 = 96;

fn models(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let (folders, mut files): (Vec<_>, Vec<_>) = paths.partition(|path| path.is_dir());
    files.retain(|file| EXTENSIONS.iter().any(|it| file.extension() == Some(it.as_ref())));
    files.extend(folders.iter().flat_map(|folder| models(folder)));
    files
}

/// In the middle of its first animation, if it has one.
fn picture(library: &Library, config: Config) -> cerium::Result<Vec<u8>> {
    let manager = Rc::new(TaskManager::new(config)?);
    let mut scene = SceneGraph::new();
    scene.spawn_all(library);
    if let Some(animation) = library.animations().next() {
        scene.pose(&manager, 0, animation.seconds / 2.0)?;
    }
    let list = scene.draw_list(&manager, scene.framing_camera(1.0).unwrap())?;
    let mut frame = Frame::new(SIDE, SIDE)?;
    Renderer::new(manager, Default::default())?.draw(&list, &mut frame)?;
    Ok(frame.pixels().to_vec())
}

#[test]
#[ignore = "needs CERIUM_TEST_MODELS to name a folder of model files"]
fn every_model_is_drawn_alike_on_any_machine_and_from_any_container() -> cerium::Result<()> {
    let models = models(std::env::var_os("CERIUM_TEST_MODELS").unwrap().as_ref());
    assert!(!models.is_empty());
    let mut by_name = HashMap::new();
    for model in &models {
        println!("{}", model.display());
        let library = Library::load(model)?;
        assert_eq!(library.warnings(), [""; 0]);
        let direct = picture(&library, Config { workers: 1, memory: MemoryModel::Direct })?;
        let cell = picture(&library, Config { workers: 3, memory: MemoryModel::Cell })?;
        assert!(direct == cell, "the memory models differ");
        assert!(direct.chunks(4).any(|pixel| *pixel != direct[..4]), "the picture is blank");
        let namesake = by_name.entry(model.file_stem()).or_insert(cell);
        assert!(*namesake == direct, "another container of this model differs");
    }
    Ok(())
}

//! Loads a model, draws it and saves the picture.
//!
//! `cargo run --release --example thumbnail -- models/universe.xml universe.png`

use cerium::prelude::*;

fn main() -> cerium::Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [model, picture] = &arguments[..] else {
        return Err(cerium::Error::Option("usage: thumbnail MODEL PICTURE.png".into()));
    };
    let mut scene = SceneGraph::new();
    scene.spawn_model(&Library::load(model)?);
    scene.look.shading = Shading::Pbr;
    scene.look.antialiasing = Antialiasing::Msaa4;
    scene.look.background = [0; 4];
    let frame = cerium::render(&mut scene, 256, 256)?;
    cerium::output::save_png(&frame, picture)
}

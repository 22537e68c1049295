//! `cerium info`: what a model holds. `--json` prints a [`Summary`] as it is, and [`text`] lays it
//! out for people.

mod text;

use std::path::{Path, PathBuf};

use anyhow::Result;
use cerium::glam::Vec3;
use cerium::rendering::{LightKind, Projection};
use cerium::scenegraph::{Library, LoadOptions, OriginalInfo, SceneGraph};
use clap::Args;
use serde::Serialize;

use crate::ending::AtHand;
use crate::model::Source;
use crate::{heap, output, threads};

#[derive(Args)]
pub struct Options {
    /// The model.
    #[arg(value_name = "FILE")]
    model: PathBuf,
    /// Prints JSON instead of text.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

pub fn run(options: &Options) -> Result<()> {
    heap::suit_one_model();
    threads::limit_loading(threads::cores())?;
    let _at_hand = AtHand::new(&options.model);
    let library = options.source.load(&options.model, LoadOptions::default())?;
    let mut scene = SceneGraph::new();
    scene.spawn_all(&library);
    let summary = Summary::new(&options.model, &library, &scene);
    output::print(|bytes| match options.json {
        true => output::write_json(&summary, bytes),
        false => Ok(text::write(&summary, bytes)?),
    })
}

#[derive(Serialize)]
struct Summary<'a> {
    file: String,
    /// Counting each instance's.
    triangles: u64,
    /// Of the model at rest, in the file's coordinates.
    bounds: Option<Bounds>,
    textures: Vec<Texture>,
    cameras: Vec<Camera<'a>>,
    animations: Vec<Animation<'a>>,
    /// In depth-first order. The list is flat, so that no depth of tree overflows a parser's stack.
    nodes: Vec<Node<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Serialize)]
struct Texture {
    width: u32,
    height: u32,
}

#[derive(Serialize)]
struct Camera<'a> {
    name: Option<&'a str>,
    projection: &'static str,
}

#[derive(Serialize)]
struct Animation<'a> {
    name: Option<&'a str>,
    seconds: f32,
}

#[derive(Serialize)]
struct Node<'a> {
    /// As `render --ids` gives it: its place in the list, from 1.
    id: usize,
    parent: Option<usize>,
    name: Option<&'a str>,
    /// Of one instance.
    triangles: usize,
    instances: usize,
    deformed: bool,
    camera: Option<&'static str>,
    light: Option<&'static str>,
}

impl<'a> Summary<'a> {
    fn new(path: &Path, library: &'a Library, scene: &'a SceneGraph) -> Self {
        let nodes: Vec<_> = library.originals().enumerate().map(Node::new).collect();
        let in_file = |corner: Vec3| (library.origin() + corner.as_dvec3()).to_array();
        let camera = |index| {
            let projection = projection_name(scene.camera(index)?.projection);
            Some(Camera { name: scene.camera_name(index), projection })
        };
        let textures = library.textures().map(|texture| texture.size());
        let animations = library.animations();
        Self {
            file: path.display().to_string(),
            triangles: nodes.iter().map(|node| node.triangles as u64 * node.instances as u64).sum(),
            bounds: scene.bounds().map(|it| Bounds { min: in_file(it.min), max: in_file(it.max) }),
            textures: textures.map(|[width, height]| Texture { width, height }).collect(),
            cameras: (0..scene.cameras().len()).filter_map(camera).collect(),
            animations: animations
                .map(|it| Animation { name: it.name, seconds: it.seconds })
                .collect(),
            nodes,
            warnings: library.warnings(),
        }
    }
}

impl<'a> Node<'a> {
    fn new((index, original): (usize, OriginalInfo<'a>)) -> Self {
        Self {
            id: index + 1,
            parent: original.parent.map(|index| index + 1),
            name: original.name,
            triangles: original.triangles,
            instances: original.instances,
            deformed: original.is_deformed,
            camera: original.camera.map(projection_name),
            light: original.light.map(|light| match light.kind {
                LightKind::Directional { .. } => "directional",
                LightKind::Point { .. } => "point",
                LightKind::Spot { .. } => "spot",
            }),
        }
    }
}

fn projection_name(projection: Projection) -> &'static str {
    match projection {
        Projection::Orthographic { .. } => "orthographic",
        Projection::Perspective { .. } | Projection::Pinhole { .. } => "perspective",
    }
}

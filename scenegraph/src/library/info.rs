//! What a library holds, for people to read.

use std::collections::HashSet;
use std::sync::Arc;

use cerium_rendering::{Light, Material, Projection, Texture};

use super::Library;

/// One node of a model file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OriginalInfo<'a> {
    /// Its name, if the file gives one.
    pub name: Option<&'a str>,
    /// Its parent's place in [`Library::originals`], which is before its own.
    pub parent: Option<usize>,
    /// The triangles of one instance of its own shape.
    pub triangles: usize,
    /// How many times its shape is drawn: 1, unless the file instances it.
    pub instances: usize,
    /// Whether a skin or morph targets bend its shape.
    pub is_deformed: bool,
    /// Its lens, if it is a camera.
    pub camera: Option<Projection>,
    /// Its light, in its own coordinates.
    pub light: Option<Light>,
}

/// One animation of a model file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AnimationInfo<'a> {
    /// Its name, if the file gives one.
    pub name: Option<&'a str>,
    /// The time of its last key.
    pub seconds: f32,
}

impl Library {
    /// The file's nodes, in depth-first order.
    pub fn originals(&self) -> impl ExactSizeIterator<Item = OriginalInfo<'_>> {
        self.model().originals.iter().map(|original| {
            let content = &original.content;
            let parts = content.shape.as_deref().unwrap_or_default();
            OriginalInfo {
                name: original.name.as_deref(),
                parent: original.parent,
                triangles: parts.iter().map(|(mesh, _)| mesh.triangle_count()).sum(),
                instances: content.instances.as_ref().map_or(1, |instances| instances.len()),
                is_deformed: content.rig.is_some(),
                camera: content.camera,
                light: content.light,
            }
        })
    }

    /// The file's animations, in the order that [`SceneGraph::pose`](crate::SceneGraph::pose)
    /// numbers them.
    pub fn animations(&self) -> impl ExactSizeIterator<Item = AnimationInfo<'_>> {
        let clips = self.model().clips.iter();
        clips.map(|clip| AnimationInfo { name: clip.name.as_deref(), seconds: clip.seconds() })
    }

    /// The textures that its shapes use, each once.
    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        let originals = self.model().originals.iter();
        let parts = originals.flat_map(|it| it.content.shape.as_deref().unwrap_or_default());
        let mut seen = HashSet::new();
        parts
            .flat_map(|(_, material)| textures_of(material))
            .filter(move |texture| seen.insert(Arc::as_ptr(texture).addr()))
    }
}

fn textures_of(material: &Material) -> impl Iterator<Item = &Arc<Texture>> {
    let maps = [
        &material.metallic_roughness_map,
        &material.normal_map,
        &material.occlusion_map,
        &material.emissive_map,
    ];
    material.texture.iter().chain(maps.into_iter().flatten().map(|map| &map.texture))
}

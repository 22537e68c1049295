//! OpenGL objects, made from Cerium's meshes and materials.
//!
//! None is ever deleted: the process ends with its scene.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Error, Result, ensure};
use cerium::rendering::{AlphaMode, PartId, Texture};
use glow::HasContext;

use super::textures;
use crate::draws::Instance;
use crate::plan::{Pass, Plan};
use crate::shader::{Attribute, Shader, Sources};
use crate::vertices::Vertices;

/// All that drawing a part in one pass takes.
pub struct Part {
    pub program: glow::Program,
    /// By texture unit.
    pub textures: Vec<glow::Texture>,
    pub vertex_array: glow::VertexArray,
    pub index_count: i32,
    pub two_sided: bool,
    pub blended: bool,
}

/// Uploads every part that the plan draws, for each pass that it is in. Parts share what programs
/// and textures they can.
pub fn parts(gl: &glow::Context, plan: &Plan) -> Result<HashMap<(PartId, Pass), Part>> {
    let instances = buffer(gl, glow::ARRAY_BUFFER, plan.instances.bytes())?;
    let (mut parts, mut programs, mut images) = (HashMap::new(), HashMap::new(), HashMap::new());
    let draws =
        plan.views.iter().flat_map(|view| view.cascades.iter().flatten().chain(&view.draws));
    for id in draws.map(|draw| draw.part).collect::<HashSet<_>>() {
        let (geometry, material) = (plan.parts.mesh(id).geometry(), plan.parts.material(id));
        let is_mixed = matches!(material.alpha, AlphaMode::Add | AlphaMode::Multiply);
        ensure!(!is_mixed, "additive and multiplicative materials cannot be compared");
        ensure!(!geometry.triangles.is_empty(), "lines and points cannot be compared");
        let blended = material.alpha == AlphaMode::Blend;
        for pass in plan.passes().into_iter().filter(|&pass| !(blended && pass == Pass::Depth)) {
            let shader = Shader::new(material, &geometry, pass, plan);
            let vertices = Vertices::new(&geometry, &shader.features);
            let upload = |image: &Arc<Texture>| {
                cached(&mut images, Arc::as_ptr(image), |_| {
                    textures::image(gl, image, plan.is_pbr())
                })
            };
            let part = Part {
                program: cached(&mut programs, shader.sources(), |sources| program(gl, sources))?,
                textures: shader.textures.iter().map(upload).collect::<Result<_>>()?,
                vertex_array: vertex_array(gl, &vertices, instances)?,
                index_count: vertices.indices.len().try_into()?,
                // Light is stopped by the back of a surface too.
                two_sided: material.two_sided || pass == Pass::Shadow,
                blended: blended && pass != Pass::Shadow,
            };
            parts.insert((id, pass), part);
        }
    }
    Ok(parts)
}

pub fn cached<K: Eq + std::hash::Hash, V: Copy>(
    cache: &mut HashMap<K, V>,
    key: K,
    make: impl FnOnce(&K) -> Result<V>,
) -> Result<V> {
    let value = cache.get(&key).copied().map_or_else(|| make(&key), Ok)?;
    cache.insert(key, value);
    Ok(value)
}

fn program(gl: &glow::Context, sources: &Sources) -> Result<glow::Program> {
    let stages =
        [(glow::VERTEX_SHADER, &sources.vertex), (glow::FRAGMENT_SHADER, &sources.fragment)];
    // SAFETY: the context is current, and glow passes each string with its length.
    unsafe {
        let name = gl.create_program().map_err(Error::msg)?;
        for (stage, source) in stages {
            let shader = gl.create_shader(stage).map_err(Error::msg)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            ensure!(gl.get_shader_compile_status(shader), gl.get_shader_info_log(shader));
            gl.attach_shader(name, shader);
        }
        gl.link_program(name);
        ensure!(gl.get_program_link_status(name), gl.get_program_info_log(name));
        Ok(name)
    }
}

/// Makes a buffer, and leaves it bound to `target`.
pub fn buffer(gl: &glow::Context, target: u32, bytes: &[u8]) -> Result<glow::Buffer> {
    // SAFETY: the context is current, and glow passes the slice with its length.
    unsafe {
        let buffer = gl.create_buffer().map_err(Error::msg)?;
        gl.bind_buffer(target, Some(buffer));
        gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        Ok(buffer)
    }
}

fn vertex_array(
    gl: &glow::Context,
    Vertices { attributes, words, indices }: &Vertices,
    instances: glow::Buffer,
) -> Result<glow::VertexArray> {
    let vertices = buffer(gl, glow::ARRAY_BUFFER, bytemuck::cast_slice(words))?;
    let bytes = |attribute: &Attribute| (attribute.floats * size_of::<f32>()) as i32;
    let streams = [
        (vertices, attributes.clone(), attributes.iter().map(bytes).sum(), 0),
        (instances, Attribute::of_instance().collect(), size_of::<Instance>() as i32, 1),
    ];
    // SAFETY: the context is current. A buffer is bound, so offsets are not taken for pointers.
    unsafe {
        let array = gl.create_vertex_array().map_err(Error::msg)?;
        gl.bind_vertex_array(Some(array));
        buffer(gl, glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(indices))?;
        for (buffer, attributes, stride, divisor) in streams {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            let mut offset = 0;
            for attribute in attributes {
                let (location, floats) = (attribute.location, attribute.floats as i32);
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(location, floats, glow::FLOAT, false, stride, offset);
                gl.vertex_attrib_divisor(location, divisor);
                offset += bytes(&attribute);
            }
        }
        Ok(array)
    }
}

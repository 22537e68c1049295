//! OpenGL objects, made from Cerium's meshes, materials and textures.
//!
//! None is ever deleted: the process ends with its scene.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Error, Result, ensure};
use cerium::rendering::{AlphaMode, Filter, Mipmap, PartId, Sampler, Texture, Wrap};
use glow::HasContext;

use crate::common::options::Size;
use crate::plan::{Instance, Plan};
use crate::shader::{Attribute, Features, Sources, TOWARDS_LIGHTS};
use crate::vertices::Vertices;

#[derive(Clone, Copy)]
pub struct Program {
    pub name: glow::Program,
    /// Absent from an unlit program.
    pub towards_lights: Option<glow::UniformLocation>,
}

/// All that drawing a part takes.
pub struct Part {
    pub program: Program,
    pub texture: Option<glow::Texture>,
    pub vertex_array: glow::VertexArray,
    pub index_count: i32,
    pub two_sided: bool,
    pub blended: bool,
}

/// Uploads every part that the plan draws. Parts share what programs and textures they can.
pub fn parts(gl: &glow::Context, plan: &Plan) -> Result<HashMap<PartId, Part>> {
    let instances = buffer(gl, glow::ARRAY_BUFFER, bytemuck::cast_slice(&plan.instances))?;
    let (mut parts, mut programs, mut textures) = (HashMap::new(), HashMap::new(), HashMap::new());
    for draw in plan.views.iter().flat_map(|view| &view.draws) {
        if parts.contains_key(&draw.part) {
            continue;
        }
        let geometry = plan.parts.mesh(draw.part).geometry();
        let material = plan.parts.material(draw.part);
        let features = Features {
            lit: !material.unlit,
            textured: material.texture.is_some(),
            colored: geometry.colors.is_some(),
        };
        let sources = Sources::new(material, features, &plan.lights, plan.ambient);
        let vertices = Vertices::new(&geometry, features);
        let upload = |image: &Arc<Texture>| {
            cached(&mut textures, Arc::as_ptr(image), |_| texture(gl, image))
        };
        let part = Part {
            program: cached(&mut programs, sources, |sources| program(gl, sources))?,
            texture: material.texture.as_ref().map(upload).transpose()?,
            vertex_array: vertex_array(gl, &vertices, instances)?,
            index_count: vertices.indices.len().try_into()?,
            two_sided: material.two_sided,
            blended: material.alpha == AlphaMode::Blend,
        };
        parts.insert(draw.part, part);
    }
    Ok(parts)
}

fn cached<K: Eq + std::hash::Hash, V: Copy>(
    cache: &mut HashMap<K, V>,
    key: K,
    make: impl FnOnce(&K) -> Result<V>,
) -> Result<V> {
    let value = cache.get(&key).copied().map_or_else(|| make(&key), Ok)?;
    cache.insert(key, value);
    Ok(value)
}

/// A colour buffer with its depth buffer.
pub fn framebuffer(gl: &glow::Context, size: Size) -> Result<glow::Framebuffer> {
    use glow::{FRAMEBUFFER, RENDERBUFFER};
    let layers = [
        (glow::COLOR_ATTACHMENT0, glow::RGBA8),
        (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT32F),
    ];
    // SAFETY: the context is current, and no call takes a pointer.
    unsafe {
        let framebuffer = gl.create_framebuffer().map_err(Error::msg)?;
        gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
        for (attachment, format) in layers {
            let layer = Some(gl.create_renderbuffer().map_err(Error::msg)?);
            gl.bind_renderbuffer(RENDERBUFFER, layer);
            gl.renderbuffer_storage(RENDERBUFFER, format, size.0 as i32, size.1 as i32);
            gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, layer);
        }
        let complete = gl.check_framebuffer_status(FRAMEBUFFER) == glow::FRAMEBUFFER_COMPLETE;
        ensure!(complete, "llvmpipe cannot draw at {size}");
        Ok(framebuffer)
    }
}

fn program(gl: &glow::Context, sources: &Sources) -> Result<Program> {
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
        Ok(Program { name, towards_lights: gl.get_uniform_location(name, TOWARDS_LIGHTS) })
    }
}

/// Makes a buffer, and leaves it bound to `target`.
fn buffer(gl: &glow::Context, target: u32, bytes: &[u8]) -> Result<glow::Buffer> {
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

/// The mip levels are Cerium's own tapestries, since OpenGL leaves open how levels are made.
fn texture(gl: &glow::Context, texture: &Texture) -> Result<glow::Texture> {
    use glow::{RGBA, TEXTURE_2D, UNSIGNED_BYTE};
    let mut levels: Vec<_> = texture.tapestries().collect();
    if let Mipmap::Fixed(_) = texture.sampler().mipmap {
        levels.drain(..levels.len() - 1);
    }
    // SAFETY: the context is current, and each level holds four bytes for each of its texels.
    unsafe {
        let name = gl.create_texture().map_err(Error::msg)?;
        gl.bind_texture(TEXTURE_2D, Some(name));
        for (level, (size, texels)) in (0..).zip(&levels) {
            let ([width, height], format) = (size.map(|side| side as i32), glow::RGBA8 as i32);
            let data = glow::PixelUnpackData::Slice(Some(texels));
            gl.tex_image_2d(TEXTURE_2D, level, format, width, height, 0, RGBA, UNSIGNED_BYTE, data);
        }
        for (parameter, value) in sampler_parameters(texture.sampler()) {
            gl.tex_parameter_i32(TEXTURE_2D, parameter, value as i32);
        }
        Ok(name)
    }
}

fn sampler_parameters(Sampler { magnify, minify, mipmap, wrap }: Sampler) -> [(u32, u32); 4] {
    let filter = |filter, mipmap| match (filter, mipmap) {
        (Filter::Nearest, Mipmap::Off | Mipmap::Fixed(_)) => glow::NEAREST,
        (Filter::Nearest, Mipmap::Nearest) => glow::NEAREST_MIPMAP_NEAREST,
        (Filter::Nearest, Mipmap::Linear) => glow::NEAREST_MIPMAP_LINEAR,
        (Filter::Linear, Mipmap::Off | Mipmap::Fixed(_)) => glow::LINEAR,
        (Filter::Linear, Mipmap::Nearest) => glow::LINEAR_MIPMAP_NEAREST,
        (Filter::Linear, Mipmap::Linear) => glow::LINEAR_MIPMAP_LINEAR,
    };
    let [across, down] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => glow::REPEAT,
        Wrap::Clamp => glow::CLAMP_TO_EDGE,
        Wrap::Mirror => glow::MIRRORED_REPEAT,
    });
    [
        (glow::TEXTURE_MAG_FILTER, filter(magnify, Mipmap::Off)),
        (glow::TEXTURE_MIN_FILTER, filter(minify, mipmap)),
        (glow::TEXTURE_WRAP_S, across),
        (glow::TEXTURE_WRAP_T, down),
    ]
}

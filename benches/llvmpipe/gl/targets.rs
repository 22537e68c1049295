//! What is drawn into.

use anyhow::{Error, Result, ensure};
use glow::{FRAMEBUFFER, HasContext, RENDERBUFFER, TEXTURE_2D};

use super::textures;
use crate::common::options::Size;
use crate::shader::ATLAS_UNIT;

/// A colour buffer in this format, with its depth buffer. 0 `samples` is a plain one.
pub fn frame(
    gl: &glow::Context,
    size: Size,
    color: u32,
    samples: i32,
) -> Result<glow::Framebuffer> {
    let layers =
        [(glow::COLOR_ATTACHMENT0, color), (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT32F)];
    let (width, height) = (size.0 as i32, size.1 as i32);
    framebuffer(gl, size, || {
        for (attachment, format) in layers {
            // SAFETY: the context is current, and no call takes a pointer.
            unsafe {
                let layer = Some(gl.create_renderbuffer().map_err(Error::msg)?);
                gl.bind_renderbuffer(RENDERBUFFER, layer);
                gl.renderbuffer_storage_multisample(RENDERBUFFER, samples, format, width, height);
                gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, layer);
            }
        }
        Ok(())
    })
}

/// Shadow maps side by side, which llvmpipe compares and filters as it samples them.
#[derive(Clone, Copy)]
pub struct Atlas {
    pub framebuffer: glow::Framebuffer,
    pub texture: glow::Texture,
}

impl Atlas {
    pub fn new(gl: &glow::Context, side: u32, maps: u32) -> Result<Self> {
        let size = Size(side * maps, side);
        let texture = textures::create(gl, ATLAS_UNIT, TEXTURE_2D, textures::TABLE)?;
        let compared = glow::COMPARE_REF_TO_TEXTURE as i32;
        let format = glow::DEPTH_COMPONENT32F;
        let framebuffer = framebuffer(gl, size, || {
            // SAFETY: the context is current, and no call takes a pointer.
            unsafe {
                gl.tex_storage_2d(TEXTURE_2D, 1, format, size.0 as i32, size.1 as i32);
                gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_COMPARE_MODE, compared);
                gl.framebuffer_texture(FRAMEBUFFER, glow::DEPTH_ATTACHMENT, Some(texture), 0);
            }
            Ok(())
        })?;
        Ok(Self { framebuffer, texture })
    }
}

fn framebuffer(
    gl: &glow::Context,
    size: Size,
    attach: impl FnOnce() -> Result<()>,
) -> Result<glow::Framebuffer> {
    // SAFETY: the context is current, and no call takes a pointer.
    unsafe {
        let framebuffer = gl.create_framebuffer().map_err(Error::msg)?;
        gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
        attach()?;
        let complete = gl.check_framebuffer_status(FRAMEBUFFER) == glow::FRAMEBUFFER_COMPLETE;
        ensure!(complete, "llvmpipe cannot draw at {size}");
        Ok(framebuffer)
    }
}

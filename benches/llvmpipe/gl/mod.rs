//! Drawing a [`Plan`] through OpenGL. All of the benchmark's `unsafe` is here and below.
//!
//! Frames go to two framebuffers in turn, and nothing waits for one or reads it until the last is
//! issued, so llvmpipe transforms a frame while it rasterises the one before.

#![expect(unsafe_code)]

mod context;
mod upload;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use cerium::rendering::PartId;
use glow::HasContext;
use image::RgbaImage;

use crate::common::options::Size;
use crate::plan::{Draw, Plan, View};
use upload::Part;

/// A scene, uploaded to a context that is current on the thread that made this.
pub struct Llvmpipe {
    gl: glow::Context,
    size: Size,
    framebuffers: [glow::Framebuffer; 2],
    parts: HashMap<PartId, Part>,
    views: Vec<View>,
}

impl Llvmpipe {
    pub fn new(plan: Plan, size: Size) -> Result<Self> {
        let gl = context::open()?;
        let framebuffers = [upload::framebuffer(&gl, size)?, upload::framebuffer(&gl, size)?];
        let parts = upload::parts(&gl, &plan)?;
        let [red, green, blue, alpha] = plan.background.map(|level| f32::from(level) / 255.0);
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            gl.viewport(0, 0, size.0 as i32, size.1 as i32);
            gl.clear_color(red, green, blue, alpha);
            gl.enable(glow::DEPTH_TEST);
            gl.disable(glow::DITHER);
            gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
        }
        let llvmpipe = Self { gl, size, framebuffers, parts, views: plan.views };
        llvmpipe.finish()?;
        Ok(llvmpipe)
    }

    /// Names Mesa's version, and LLVM's.
    pub fn driver(&self) -> String {
        // SAFETY: the context is current, and both parameters are strings.
        let read = |parameter| unsafe { self.gl.get_parameter_string(parameter) };
        format!("{}, OpenGL {}", read(glow::RENDERER), read(glow::VERSION))
    }

    /// Draws this many frames, and waits for the last.
    pub fn play(&self, frames: usize) -> Result<()> {
        (0..frames).for_each(|frame| self.issue(frame));
        self.finish()
    }

    pub fn picture(&self, view: usize) -> Result<RgbaImage> {
        self.issue(view);
        let mut picture = RgbaImage::new(self.size.0, self.size.1);
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        let pixels = glow::PixelPackData::Slice(Some(&mut picture));
        // SAFETY: the context is current, and the picture has four bytes for each pixel read.
        unsafe {
            self.gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
        }
        self.finish()?;
        Ok(picture)
    }

    fn issue(&self, frame: usize) {
        let (gl, view) = (&self.gl, &self.views[frame % self.views.len()]);
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffers[frame % 2]));
            gl.depth_mask(true);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
        view.draws.iter().for_each(|draw| self.draw(draw, view));
    }

    /// Sets all the state that the draw needs. Mesa ignores what has not changed.
    fn draw(&self, draw: &Draw, view: &View) {
        let (gl, part) = (&self.gl, &self.parts[&draw.part]);
        // SAFETY: the context is current. The vertex array's indices are those of its vertices,
        // and the plan's instances are all in the buffer that it reads.
        unsafe {
            for (switch, on) in [(glow::CULL_FACE, !part.two_sided), (glow::BLEND, part.blended)] {
                if on { gl.enable(switch) } else { gl.disable(switch) }
            }
            gl.depth_mask(!part.blended);
            // The plan draws upside down, which is itself a mirroring.
            gl.front_face(if draw.mirrored { glow::CCW } else { glow::CW });
            gl.use_program(Some(part.program.name));
            gl.uniform_3_f32_slice(part.program.towards_lights.as_ref(), &view.towards_lights);
            gl.bind_texture(glow::TEXTURE_2D, part.texture);
            gl.bind_vertex_array(Some(part.vertex_array));
            gl.draw_elements_instanced_base_vertex_base_instance(
                glow::TRIANGLES,
                part.index_count,
                glow::UNSIGNED_INT,
                0,
                draw.instance_count,
                0,
                draw.first_instance,
            );
        }
    }

    /// Waits for all that was issued, and fails if any of it did.
    fn finish(&self) -> Result<()> {
        // SAFETY: the context is current, and no call takes a pointer.
        let error = unsafe {
            self.gl.finish();
            self.gl.get_error()
        };
        ensure!(error == glow::NO_ERROR, "OpenGL reports error {error:#06x}");
        Ok(())
    }
}

//! Drawing a [`Plan`] through OpenGL. All of the benchmark's `unsafe` is here and below.
//!
//! Frames go to two framebuffers in turn, and nothing waits for one or reads it until the last is
//! issued, so llvmpipe transforms a frame while it rasterises the one before.

#![expect(unsafe_code)]

mod context;
mod targets;
mod textures;
mod upload;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use cerium::rendering::PartId;
use glow::{FRAMEBUFFER, HasContext};
use image::RgbaImage;

use crate::draws::Draw;
use crate::plan::{Pass, Plan, View};
use crate::shader::ATLAS_UNIT;
use targets::Atlas;
use upload::{Part, cached};

/// How far shadow casters are pushed back, in texels of their own slope.
const SLOPE_BIAS: f32 = 1.5;

/// A scene, uploaded to a context that is current on the thread that made this.
pub struct Llvmpipe {
    /// Whether depths are drawn first. That pays where shading costs more than geometry, and only
    /// a plan that has [`Pass::Depth`] can do it.
    pub pre_pass: bool,
    gl: glow::Context,
    plan: Plan,
    framebuffers: [glow::Framebuffer; 2],
    /// If there is one, frames are drawn here and then resolved.
    multisampled: Option<glow::Framebuffer>,
    parts: HashMap<(PartId, Pass), Part>,
    /// For each of the plan's views.
    bindings: Vec<Bindings>,
}

/// What shaders read of one view.
struct Bindings {
    uniforms: glow::Buffer,
    tiles: glow::Buffer,
    atlas: Option<Atlas>,
}

impl Llvmpipe {
    pub fn new(plan: Plan) -> Result<Self> {
        let gl = context::open()?;
        let format = if plan.is_pbr() { glow::SRGB8_ALPHA8 } else { glow::RGBA8 };
        let frame = |samples| targets::frame(&gl, plan.size, format, samples);
        let framebuffers = [frame(0)?, frame(0)?];
        let multisampled = plan.is_multisampled().then(|| frame(4)).transpose()?;
        if plan.is_pbr() {
            textures::sky(&gl)?;
        }
        let (parts, bindings) = (upload::parts(&gl, &plan)?, bindings(&gl, &plan)?);
        let [red, green, blue, alpha] = plan.look.background.map(|level| f32::from(level) / 255.0);
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            gl.clear_color(red, green, blue, alpha);
            gl.enable(glow::DEPTH_TEST);
            gl.disable(glow::DITHER);
            gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
            gl.polygon_offset(SLOPE_BIAS, 2.0);
        }
        let llvmpipe =
            Self { pre_pass: false, gl, plan, framebuffers, multisampled, parts, bindings };
        llvmpipe.survey()?;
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
        let mut picture = RgbaImage::new(self.plan.size.0, self.plan.size.1);
        let ([width, height], pixels) =
            (self.size(), glow::PixelPackData::Slice(Some(&mut picture)));
        // SAFETY: the context is current, and the picture has four bytes for each pixel read.
        unsafe {
            self.gl.bind_framebuffer(FRAMEBUFFER, Some(self.framebuffers[view % 2]));
            self.gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
        }
        self.finish()?;
        Ok(picture)
    }

    /// Lists for each tile exactly the lamps that reach what is seen there. No culling that ran
    /// with the frame could do better.
    fn survey(&self) -> Result<()> {
        if self.plan.passes().contains(&Pass::Survey) {
            for (view, bindings) in self.plan.views.iter().zip(&self.bindings) {
                self.begin(self.framebuffers[0], bindings);
                self.draw(&view.draws, Pass::Depth, true);
                self.draw(&view.draws, Pass::Survey, false);
            }
            // SAFETY: the context is current, and the call takes no pointer.
            unsafe { self.gl.memory_barrier(glow::SHADER_STORAGE_BARRIER_BIT) };
        }
        self.finish()
    }

    fn issue(&self, frame: usize) {
        let (index, target) = (frame % self.bindings.len(), self.framebuffers[frame % 2]);
        let (view, bindings) = (&self.plan.views[index], &self.bindings[index]);
        if let Some(atlas) = bindings.atlas {
            self.draw_shadows(view, atlas);
        }
        self.begin(self.multisampled.unwrap_or(target), bindings);
        if self.pre_pass {
            self.draw(&view.draws, Pass::Depth, true);
        }
        self.draw(&view.draws, Pass::Color, !self.pre_pass);
        if self.multisampled.is_some() {
            let ([right, top], color) = (self.size(), glow::COLOR_BUFFER_BIT);
            // SAFETY: the context is current, and no call takes a pointer.
            unsafe {
                self.gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(target));
                self.gl.blit_framebuffer(0, 0, right, top, 0, 0, right, top, color, glow::NEAREST);
            }
        }
    }

    fn draw_shadows(&self, view: &View, atlas: Atlas) {
        let (gl, side) = (&self.gl, view.shadow_side as i32);
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            gl.bind_framebuffer(FRAMEBUFFER, Some(atlas.framebuffer));
            gl.depth_mask(true);
            gl.clear(glow::DEPTH_BUFFER_BIT);
            for (index, draws) in (0..).zip(&view.cascades) {
                gl.viewport(index * side, 0, side, side);
                self.draw(draws, Pass::Shadow, true);
            }
            gl.bind_texture_unit(ATLAS_UNIT, Some(atlas.texture));
        }
    }

    fn begin(&self, framebuffer: glow::Framebuffer, bindings: &Bindings) {
        let (gl, [width, height]) = (&self.gl, self.size());
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
            gl.viewport(0, 0, width, height);
            gl.bind_buffer_base(glow::UNIFORM_BUFFER, 0, Some(bindings.uniforms));
            gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, 0, Some(bindings.tiles));
            gl.depth_mask(true);
            gl.color_mask(true, true, true, true);
            // The background is sRGB already.
            gl.disable(glow::FRAMEBUFFER_SRGB);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.enable(glow::FRAMEBUFFER_SRGB);
        }
    }

    /// Sets all the state that each draw needs. Mesa ignores what has not changed.
    fn draw(&self, draws: &[Draw], pass: Pass, sets_depth: bool) {
        let (gl, colors) = (&self.gl, pass == Pass::Color);
        for draw in draws {
            let Some(part) = self.parts.get(&(draw.part, pass)) else { continue };
            let switches = [
                (glow::CULL_FACE, !part.two_sided),
                (glow::BLEND, part.blended),
                (glow::POLYGON_OFFSET_FILL, pass == Pass::Shadow),
            ];
            // SAFETY: the context is current. The vertex array's indices are those of its
            // vertices, and the plan's instances are all in the buffer that it reads.
            unsafe {
                for (switch, on) in switches {
                    if on { gl.enable(switch) } else { gl.disable(switch) }
                }
                gl.color_mask(colors, colors, colors, colors);
                gl.depth_mask(sets_depth && !part.blended);
                gl.depth_func(if sets_depth { glow::LESS } else { glow::LEQUAL });
                // The plan draws upside down, which is itself a mirroring.
                gl.front_face(if draw.mirrored { glow::CCW } else { glow::CW });
                gl.use_program(Some(part.program));
                for (unit, &texture) in (0..).zip(&part.textures) {
                    gl.bind_texture_unit(unit, Some(texture));
                }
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
    }

    fn size(&self) -> [i32; 2] {
        [self.plan.size.0 as i32, self.plan.size.1 as i32]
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

/// Views whose shadow maps have the same shape share an atlas.
fn bindings(gl: &glow::Context, plan: &Plan) -> Result<Vec<Bindings>> {
    let no_lamps = vec![0; plan.tiles().iter().product::<u32>() as usize * size_of::<u64>()];
    let mut atlases = HashMap::new();
    let bindings = |view: &View| {
        let uniforms: Vec<_> = view.uniforms.iter().map(|vector| vector.to_array()).collect();
        let (side, maps) = (view.shadow_side, view.cascades.len() as u32);
        let atlas = || cached(&mut atlases, (side, maps), |_| Atlas::new(gl, side, maps));
        Ok(Bindings {
            uniforms: upload::buffer(gl, glow::UNIFORM_BUFFER, bytemuck::cast_slice(&uniforms))?,
            tiles: upload::buffer(gl, glow::SHADER_STORAGE_BUFFER, &no_lamps)?,
            atlas: (maps > 0).then(atlas).transpose()?,
        })
    };
    plan.views.iter().map(bindings).collect()
}

//! The textures that shaders read: Cerium's own images, and the [sky's maps](crate::sky_maps).

use anyhow::{Error, Result};
use cerium::rendering::{Encoding, Filter, Mipmap, Sampler, Texture, Wrap};
use glow::{HasContext, PixelUnpackData, TEXTURE_2D, TEXTURE_2D_ARRAY};

use crate::shader::{BRDF_UNIT, SKY_UNIT};
use crate::sky_maps;

/// For what is not an image on a surface.
pub const TABLE: Sampler = Sampler {
    magnify: Filter::Linear,
    minify: Filter::Linear,
    mipmap: Mipmap::Off,
    wrap: [Wrap::Clamp; 2],
};

/// The mip levels are Cerium's own tapestries, since OpenGL leaves open how levels are made.
///
/// `in_linear_light` says whether sRGB texels are decoded before they are filtered.
pub fn image(gl: &glow::Context, image: &Texture, in_linear_light: bool) -> Result<glow::Texture> {
    use glow::{RGBA, UNSIGNED_BYTE};
    let mut levels: Vec<_> = image.tapestries().collect();
    if let Mipmap::Fixed(_) = image.sampler().mipmap {
        levels.drain(..levels.len() - 1);
    }
    let decoded = in_linear_light && image.encoding() == Encoding::Srgb;
    let format = if decoded { glow::SRGB8_ALPHA8 } else { glow::RGBA8 } as i32;
    let name = create(gl, 0, TEXTURE_2D, image.sampler())?;
    for (level, (size, texels)) in (0..).zip(&levels) {
        let [width, height] = size.map(|side| side as i32);
        let data = PixelUnpackData::Slice(Some(texels));
        // SAFETY: the context is current, and each level holds four bytes for each of its texels.
        unsafe {
            gl.tex_image_2d(TEXTURE_2D, level, format, width, height, 0, RGBA, UNSIGNED_BYTE, data);
        }
    }
    Ok(name)
}

/// Leaves the sky's layers and the BRDF's table bound to their units.
pub fn sky(gl: &glow::Context) -> Result<()> {
    use glow::{FLOAT, RGB};
    let (layers, brdf) = (sky_maps::layers(), sky_maps::brdf());
    let [layers, brdf] =
        [&layers, &brdf].map(|texels| PixelUnpackData::Slice(Some(bytemuck::cast_slice(texels))));
    let [side, depth, table] =
        [sky_maps::SIDE, sky_maps::LAYERS, sky_maps::BRDF_SIDE].map(|count| count as i32);
    // llvmpipe filters bytes in integers, which is its fastest way, so the table has no more.
    let [light, bytes] = [glow::R11F_G11F_B10F, glow::RGBA8].map(|format| format as i32);
    // SAFETY: the context is current, and both images hold three floats for each of their texels.
    unsafe {
        create(gl, SKY_UNIT, TEXTURE_2D_ARRAY, TABLE)?;
        gl.tex_image_3d(TEXTURE_2D_ARRAY, 0, light, side, side, depth, 0, RGB, FLOAT, layers);
        create(gl, BRDF_UNIT, TEXTURE_2D, TABLE)?;
        gl.tex_image_2d(TEXTURE_2D, 0, bytes, table, table, 0, RGB, FLOAT, brdf);
    }
    Ok(())
}

/// Makes a texture with no texels yet, and leaves it bound to `unit`, which is left active.
pub fn create(
    gl: &glow::Context,
    unit: u32,
    target: u32,
    sampler: Sampler,
) -> Result<glow::Texture> {
    // SAFETY: the context is current, and no call takes a pointer.
    unsafe {
        let name = gl.create_texture().map_err(Error::msg)?;
        gl.active_texture(glow::TEXTURE0 + unit);
        gl.bind_texture(target, Some(name));
        for (parameter, value) in sampler_parameters(sampler) {
            gl.tex_parameter_i32(target, parameter, value as i32);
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

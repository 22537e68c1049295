//! Writes `models/universe.xml`: two spheres, painted with noise, in Cerium's XML.
//!
//!     cargo run --release --example make_universe > models/universe.xml

use std::error::Error;
use std::f32::consts::{PI, TAU};
use std::io::{Write, stdout};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cerium::glam::{IVec3, Vec2, Vec3, ivec3, vec2, vec3};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgb, RgbImage};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Globe {
    name: &'static str,
    /// With Z up, like every coordinate in the file.
    centre: Vec3,
    radius: f32,
    /// Bands of latitude. There are twice as many of longitude.
    bands: u16,
    image_height: u32,
    /// The colour, from 0 to 255, at a point of the unit sphere.
    paint: fn(Vec3) -> Vec3,
}

const GLOBES: [Globe; 2] = [
    Globe {
        name: "Earth",
        centre: Vec3::ZERO,
        radius: 1.0,
        bands: 20,
        image_height: 256,
        paint: earth,
    },
    Globe {
        name: "Moon",
        centre: vec3(1.6, 1.1, 0.25),
        radius: 0.3,
        bands: 10,
        image_height: 64,
        paint: moon,
    },
];

fn main() -> Result<()> {
    let mut out = stdout().lock();
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>")?;
    writeln!(out, "<!-- Written by examples/make_universe.rs. -->\n<OBJECT-3D>")?;
    for globe in &GLOBES {
        globe.write(&mut out)?;
    }
    Ok(writeln!(out, "</OBJECT-3D>")?)
}

impl Globe {
    fn write(&self, out: &mut impl Write) -> Result<()> {
        let (name, uvs) = (self.name, self.corners());
        let normals = || uvs.iter().map(|&uv| direction(uv));
        let size = uvs.len();
        writeln!(out, r#"<surface name="{name}" size="{size}" prim="Triangle" parent="NULL">"#)?;
        let positions = normals().map(|normal| self.centre + self.radius * normal);
        write_points(out, "coordinate", 3, positions.map(Into::<[f32; 3]>::into))?;
        write_points(out, "normal", 2, normals().map(Into::<[f32; 3]>::into))?;
        write_points(out, "model", 3, [self.centre.to_array()])?;
        write_points(out, "texture", 4, uvs.iter().map(Vec2::to_array))?;
        writeln!(out, r#"<image name="{}.png">"#, name.to_lowercase())?;
        for line in self.png()?.chunks(57) {
            writeln!(out, "{}", STANDARD.encode(line))?;
        }
        Ok(writeln!(out, "</image>\n</surface>")?)
    }

    /// The texture coordinates of every triangle's corners, anticlockwise from outside.
    fn corners(&self) -> Vec<Vec2> {
        let cells = vec2(2.0, 1.0) * f32::from(self.bands);
        let mut corners = Vec::new();
        for row in 0..self.bands {
            for column in 0..2 * self.bands {
                let at = |(x, y): (u16, u16)| vec2((column + x).into(), (row + y).into()) / cells;
                // At a pole, one triangle of the two has no area.
                if row > 0 {
                    corners.extend([(0, 0), (0, 1), (1, 0)].map(at));
                }
                if row < self.bands - 1 {
                    corners.extend([(1, 0), (0, 1), (1, 1)].map(at));
                }
            }
        }
        corners
    }

    fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = (2 * self.image_height, self.image_height);
        let image = RgbImage::from_fn(width, height, |x, y| {
            let uv = (vec2(x as f32, y as f32) + 0.5) / vec2(width as f32, height as f32);
            // Fewer levels make a smaller file.
            Rgb((self.paint)(direction(uv)).to_array().map(|level| level as u8 & !3))
        });
        let mut png = Vec::new();
        let (compression, filter) = (CompressionType::Best, FilterType::Adaptive);
        image.write_with_encoder(PngEncoder::new_with_quality(&mut png, compression, filter))?;
        Ok(png)
    }
}

/// Writes an element of points, a triangle to a line.
fn write_points<const N: usize>(
    out: &mut impl Write,
    tag: &str,
    decimals: u32,
    points: impl IntoIterator<Item = [f32; N]>,
) -> Result<()> {
    let scale = 10u32.pow(decimals) as f32;
    // Adding zero turns -0 into 0.
    let word = |number: f32| ((number * scale).round() / scale + 0.0).to_string();
    let words: Vec<String> = points.into_iter().flatten().map(word).collect();
    let lines: Vec<String> = words.chunks(3 * N).map(|triangle| triangle.join(" ")).collect();
    Ok(writeln!(out, "<{tag}>\n{}\n</{tag}>", lines.join("\n"))?)
}

/// The point of the unit sphere that a texture coordinate maps to. The top row is the north pole.
fn direction(uv: Vec2) -> Vec3 {
    let (around, down) = (Vec2::from_angle(uv.x * TAU), Vec2::from_angle(uv.y * PI));
    (around * down.y).extend(down.x)
}

fn earth(point: Vec3) -> Vec3 {
    let height = fractal(point * 2.1 + 7.0) - 0.03;
    let sea = vec3(14.0, 48.0, 120.0).lerp(vec3(40.0, 120.0, 176.0), ramp(0.44, 0.53, height));
    let dryness = ramp(0.45, 0.65, fractal(point * 2.5 + 20.0));
    let land = vec3(52.0, 120.0, 56.0).lerp(vec3(200.0, 176.0, 116.0), dryness);
    let ice = ramp(1.02, 1.05, point.z.abs() + 0.3 * height);
    let cloud = 0.85 * ramp(0.55, 0.72, fractal(point * vec3(3.0, 3.0, 7.0) + 40.0));
    sea.lerp(land, ramp(0.525, 0.535, height)).lerp(Vec3::splat(248.0), ice.max(cloud))
}

fn moon(point: Vec3) -> Vec3 {
    let highland = ramp(0.42, 0.52, fractal(point * 1.8 + 60.0));
    Vec3::splat(80.0 + 60.0 * highland + 100.0 * fractal(point * 7.0))
}

/// 0 below `from`, 1 above `to`, and a straight line between.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// Five octaves of noise, between 0 and 1.
fn fractal(point: Vec3) -> f32 {
    [1.0, 2.0, 4.0, 8.0, 16.0].map(|pitch| noise(point * pitch) / pitch).iter().sum::<f32>()
        / 1.9375
}

/// A smooth blend of the random values at the eight nearest whole points.
fn noise(point: Vec3) -> f32 {
    let cell = point.floor();
    let within = point - cell;
    let far = within * within * (3.0 - 2.0 * within);
    let share = |corner: i32| {
        let offset = ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
        let weight = Vec3::select(offset.cmpeq(IVec3::ONE), far, 1.0 - far).element_product();
        weight * random(cell.as_ivec3() + offset)
    };
    (0..8).map(share).sum()
}

fn random(point: IVec3) -> f32 {
    let stir = |hash: u32, word: i32| {
        let hash = (hash ^ word as u32).wrapping_mul(0x9e37_79b1);
        (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    stir(point.to_array().into_iter().fold(1, stir), 0) as f32 / u32::MAX as f32
}

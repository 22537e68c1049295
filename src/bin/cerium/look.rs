//! The options that say how a model is lit and shaded, which every command that draws shares.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use cerium::rendering::{Antialiasing, Environment, Fog, Look, Shading};
use clap::{Args, ValueEnum};

use crate::numbers;

/// A pale slate. White and black models stand out from it by their tone, and grey ones by its hue.
const BACKDROP: &str = "#aebccd";

#[derive(Args)]
#[command(next_help_heading = "Look")]
pub struct LookOptions {
    /// The colour behind the model: #RRGGBB, #RRGGBBAA, white, black or transparent.
    #[arg(long, value_name = "COLOR", default_value = BACKDROP, value_parser = color)]
    background: [u8; 4],
    /// The lighting model [default: pbr, but lambert for bench].
    #[arg(long, value_name = "MODEL")]
    shading: Option<ShadingName>,
    /// Anti-aliasing [default: msaa4 for render, or else off].
    #[arg(long, value_name = "METHOD")]
    aa: Option<AntialiasingName>,
    /// Whether lights cast shadows [default: on for render, or else off].
    #[arg(long, value_name = "SWITCH")]
    shadows: Option<Switch>,
    /// A Radiance panorama that lights the model under pbr [default: a studio].
    #[arg(long, value_name = "X.hdr")]
    pub environment: Option<PathBuf>,
    /// What light is multiplied by under pbr: 2 is a stop brighter.
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = numbers::positive)]
    exposure: f32,
    /// The light that reaches every surface under lambert, from 0 to 1.
    #[arg(long, value_name = "LEVEL", default_value_t = 0.25)]
    #[arg(value_parser = numbers::within(0.0..=1.0))]
    ambient: f64,
    /// Which lights shine.
    #[arg(long, value_name = "WHICH", default_value = "auto")]
    pub lights: Lights,
    /// Fades the model into the background between these distances from the camera.
    #[arg(long, value_name = "START,END", value_parser = fog_range)]
    fog: Option<[f32; 2]>,
    /// Draws triangles as their edges.
    #[arg(long)]
    wireframe: bool,
}

/// What a command chooses where the user does not.
#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    /// PBR with anti-aliasing and shadows.
    Still,
    /// PBR alone.
    Interactive,
    /// Lambert alone.
    Fast,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Lights {
    /// The file's, dimmed if they are in physical units; the studio's if it has none.
    Auto,
    /// The file's, as strong as it says; the studio's if it has none.
    File,
    /// Lights that follow the camera, instead of the file's.
    Studio,
    /// Only the environment, or the ambient light.
    None,
}

#[derive(Clone, Copy, ValueEnum)]
enum ShadingName {
    /// glTF's metallic-roughness materials, lit by an environment.
    Pbr,
    /// Diffuse light on the base colour, which is faster.
    Lambert,
}

#[derive(Clone, Copy, ValueEnum)]
enum AntialiasingName {
    /// One sample a pixel.
    Off,
    /// Edges at 4 samples.
    Msaa4,
    /// Everything at 4 samples.
    Ssaa4,
    /// Everything at 16 samples.
    Ssaa16,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Switch {
    Off,
    On,
}

impl LookOptions {
    /// Reads the environment's file, if there is one.
    pub fn look(&self, quality: Quality) -> Result<Look> {
        let shading = match (self.shading, quality) {
            (Some(ShadingName::Lambert), _) | (None, Quality::Fast) => Shading::Lambert,
            (Some(ShadingName::Pbr) | None, _) => Shading::Pbr,
        };
        let antialiasing = match (self.aa, quality) {
            (Some(AntialiasingName::Msaa4), _) | (None, Quality::Still) => Antialiasing::Msaa4,
            (Some(AntialiasingName::Ssaa4), _) => Antialiasing::Ssaa4,
            (Some(AntialiasingName::Ssaa16), _) => Antialiasing::Ssaa16,
            (Some(AntialiasingName::Off) | None, _) => Antialiasing::Off,
        };
        ensure!(
            shading == Shading::Pbr || self.environment.is_none() && self.exposure == 1.0,
            "--environment and --exposure need --shading pbr"
        );
        let environment = match &self.environment {
            Some(path) => panorama(path).with_context(|| path.display().to_string())?,
            None => Environment::studio(),
        };
        let [red, green, blue, alpha] = self.background;
        let color = [red, green, blue];
        let [red, green, blue] =
            color.map(|level| ((u16::from(level) * u16::from(alpha) + 127) / 255) as u8);
        Ok(Look {
            shading,
            antialiasing,
            shadows: self.shadows.map_or(quality == Quality::Still, |it| it == Switch::On),
            wireframe: self.wireframe,
            background: [red, green, blue, alpha],
            ambient: self.ambient as f32,
            environment,
            exposure: self.exposure,
            fog: self.fog.map(|[start, end]| Fog { color, start, end }),
            ..Look::default()
        })
    }
}

fn panorama(path: &Path) -> Result<Environment> {
    let mut reader = image::ImageReader::open(path)?;
    reader.set_format(image::ImageFormat::Hdr);
    let mut limits = image::Limits::default();
    // Room for a panorama 16,384 pixels wide.
    limits.max_alloc = Some(1 << 31);
    reader.limits(limits);
    let image = reader.decode().map_err(|cause| anyhow!("not a readable .hdr file: {cause}"))?;
    let image = image.into_rgb32f();
    Ok(Environment::from_panorama(image.width(), image.height(), image.as_raw().as_chunks().0)?)
}

/// sRGB and alpha, not premultiplied. The `#` may be left out, since a shell takes it for a comment.
fn color(text: &str) -> Result<[u8; 4]> {
    let digits = match text {
        "transparent" => "ffffff00",
        "white" => "ffffff",
        "black" => "000000",
        _ => text.strip_prefix('#').unwrap_or(text),
    };
    let digits: Option<Vec<u8>> = digits.chars().map(|it| Some(it.to_digit(16)? as u8)).collect();
    let mut color = [u8::MAX; 4];
    match digits.as_deref() {
        Some(&[red, green, blue]) => color[..3].copy_from_slice(&[red * 17, green * 17, blue * 17]),
        Some(digits) if matches!(digits.len(), 6 | 8) => {
            for (level, [high, low]) in color.iter_mut().zip(digits.as_chunks().0) {
                *level = high << 4 | low;
            }
        }
        _ => bail!("expected hexadecimal digits such as '#203040', or white, black or transparent"),
    }
    Ok(color)
}

fn fog_range(text: &str) -> Result<[f32; 2]> {
    let [start, end] = numbers::array(text)?.map(|distance| distance as f32);
    ensure!(start < end, "the fog must start before it ends");
    Ok([start, end])
}

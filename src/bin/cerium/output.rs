//! Output files, each written whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cerium::rendering::Frame;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

/// A file that has been checked before any work is spent on its contents.
pub struct Output {
    path: PathBuf,
}

impl Output {
    pub fn new(path: &Path, extension: &str) -> Result<Self> {
        let check = || {
            let matches = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
            ensure!(matches, "the name must end in .{extension}");
            ensure!(folder(path).is_dir(), "its folder does not exist");
            ensure!(path.is_file() || !path.exists(), "it is not an ordinary file");
            Ok(Self { path: path.to_owned() })
        };
        check().with_context(|| cannot_write(path))
    }

    /// Fills a temporary file beside the output, and only then gives it the output's name.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let write = || -> Result<()> {
            // Writes through a symbolic link, instead of replacing it.
            let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
            // Made by `File`, so that it has the permissions of any other new file.
            let create = |name: &Path| File::create_new(name);
            let mut file = tempfile::Builder::new().make_in(folder(&path), create)?;
            let mut writer = BufWriter::new(file.as_file_mut());
            fill(&mut writer)?;
            writer.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.persist(&path).map_err(|failure| failure.error)?;
            Ok(())
        };
        write().with_context(|| cannot_write(&self.path))
    }
}

/// Encodes a frame as a PNG. The background is opaque, so alpha is left out.
pub fn write_png(frame: &Frame, writer: &mut dyn Write) -> Result<()> {
    let (pixels, _) = frame.pixels().as_chunks();
    let rgb: Vec<[u8; 3]> =
        pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let (width, height) = (frame.width(), frame.height());
    PngEncoder::new(writer)
        .write_image(rgb.as_flattened(), width, height, ExtendedColorType::Rgb8)
        .map_err(|error| anyhow::anyhow!("{error}"))
}

/// Writes to standard output, which may be a closed pipe or a full disk.
pub fn write_stdout(fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    fill(&mut stdout).and_then(|()| Ok(stdout.flush()?)).context("cannot write to standard output")
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

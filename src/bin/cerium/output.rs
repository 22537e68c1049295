//! Output files, each written whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::iter::successors;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cerium::rendering::Frame;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use tempfile::NamedTempFile;

/// More symbolic links in a row than an operating system follows.
const MAX_LINKS: usize = 64;

/// A file that has been checked before any work is spent on its contents.
pub struct Output {
    /// As the user wrote it.
    name: PathBuf,
    /// Where its symbolic links lead, whether or not a file is there yet.
    target: PathBuf,
}

impl Output {
    pub fn new(path: &Path, extension: &str) -> Result<Self> {
        let follow = |link: &PathBuf| Some(folder(link).join(link.read_link().ok()?));
        let target = successors(Some(path.to_owned()), follow).take(MAX_LINKS).last();
        let output = Self { name: path.to_owned(), target: target.unwrap_or_default() };
        output.check(extension).with_context(|| cannot_write(path))?;
        Ok(output)
    }

    /// Fills a temporary file beside the output, and only then gives it the output's name.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let write = || -> Result<()> {
            // Encoding is the slow part, and an interruption during it should leave no file behind.
            let mut contents = Vec::new();
            fill(&mut contents)?;
            let mut file = self.temporary()?;
            if let Ok(replaced) = self.target.metadata() {
                file.as_file().set_permissions(replaced.permissions())?;
            }
            file.as_file_mut().write_all(&contents)?;
            file.persist(&self.target).map_err(|failure| failure.error)?;
            Ok(())
        };
        write().with_context(|| cannot_write(&self.name))
    }

    fn check(&self, extension: &str) -> Result<()> {
        let matches = self.name.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        ensure!(matches, "the name must end in .{extension}");
        ensure!(folder(&self.target).is_dir(), "its folder does not exist");
        match self.target.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            existing => {
                ensure!(existing?.is_file(), "it is not an ordinary file");
                File::options().write(true).open(&self.target)?;
            }
        }
        // Only trying tells whether a folder takes new files.
        Ok(self.temporary()?.close()?)
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        // Made by `File`, so that it has the permissions of any other new file.
        let create = |name: &Path| File::create_new(name);
        tempfile::Builder::new().prefix(".cerium-").make_in(folder(&self.target), create)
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

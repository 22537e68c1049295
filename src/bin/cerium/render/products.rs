//! What `render` makes of each model, and under which names.

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cerium::rendering::Outputs;
use clap::Args;

use super::ledger::Ledger;
use super::template::Template;
use crate::output::{Buffer, Format, has_extension};

/// With its extension, a model's name is neither its texture's nor that of its other formats.
const DEFAULT_NAME: &str = "{model.ext}";

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// The picture: .png, .jpg, .webp or .gif, or - for standard output. Any output's name may hold
    /// {model}, {model.ext}, {folder} and {frame:4} [default: {model.ext}.png].
    #[arg(long, short, value_name = "NAME")]
    output: Option<PathBuf>,
    /// The picture's format, whatever its name.
    #[arg(long)]
    format: Option<Format>,
    /// Distances along the camera's axis: .npy, or .png to look at.
    #[arg(long, value_name = "X.npy", conflicts_with = "views")]
    depth: Option<PathBuf>,
    /// The node in each pixel: .npy, or .png to look at. Their names go into X.json.
    #[arg(long, value_name = "X.npy", conflicts_with = "views")]
    ids: Option<PathBuf>,
    /// Unit normals in the model's axes: .npy, or .png to look at.
    #[arg(long, value_name = "X.npy", conflicts_with = "views")]
    normals: Option<PathBuf>,
    /// Makes only the files that are not there yet, which resumes a batch.
    #[arg(long)]
    skip_existing: bool,
}

/// Where the colours go.
pub enum Pictures {
    /// A file for each frame.
    Numbered(Template, Format),
    /// One file for all of a model's frames.
    File(Template, Format),
    Stdout(Format),
}

/// A file for each frame.
pub struct BufferFiles {
    pub buffer: Buffer,
    pub name: Template,
    pub as_picture: bool,
}

pub struct Products {
    pub pictures: Option<Pictures>,
    pub buffers: Vec<BufferFiles>,
    /// Whether the user left the picture's name to us.
    pub has_default_name: bool,
    skip_existing: bool,
}

impl Products {
    pub fn new(options: &OutputOptions, is_sequence: bool, is_opaque: bool) -> Result<Self> {
        let buffers = [
            (Buffer::Depth, &options.depth),
            (Buffer::Ids, &options.ids),
            (Buffer::Normals, &options.normals),
        ];
        let named = buffers.into_iter().filter_map(|(buffer, name)| Some((buffer, name.as_ref()?)));
        let buffers = named.map(|(buffer, name)| BufferFiles::new(buffer, name, is_sequence));
        let buffers: Vec<_> = buffers.collect::<Result<_>>()?;

        let has_default_name = options.output.is_none() && buffers.is_empty();
        let extension = options.format.unwrap_or(Format::Png).extension();
        let default = has_default_name.then(|| format!("{DEFAULT_NAME}.{extension}").into());
        let name = options.output.clone().or(default);
        let pictures =
            name.map(|name| Pictures::new(&name, options.format, is_sequence, is_opaque));
        let skip_existing = options.skip_existing;
        Ok(Self { pictures: pictures.transpose()?, buffers, has_default_name, skip_existing })
    }

    /// Refuses a batch whose names would clash, before anything is drawn.
    pub fn check_names(&self, models: &[PathBuf]) -> Result<()> {
        let to_stdout = matches!(self.pictures, Some(Pictures::Stdout(_)));
        ensure!(
            models.len() == 1 || !to_stdout && self.templates().all(Template::names_model),
            "each model gets its own files: put {{model}} in their names, as in '{{model}}.png'"
        );
        let ledger = Ledger::default();
        models.iter().try_for_each(|model| {
            self.first_files(model).try_for_each(|file| ledger.claim(&file, model))
        })
    }

    /// Whether an output may have the name of a file that is there already.
    pub fn may_replace_files(&self, models: &[PathBuf]) -> bool {
        let exists = |model: &PathBuf| self.first_files(model).any(|file| file.exists());
        !self.skip_existing
            && (self.templates().any(Template::names_frame) || models.iter().any(exists))
    }

    /// What a frame must hold.
    pub fn outputs(&self) -> Outputs {
        let has = |buffer| self.buffers.iter().any(|files| files.buffer == buffer);
        Outputs {
            color: self.pictures.is_some(),
            depth: has(Buffer::Depth),
            ids: has(Buffer::Ids),
            normals: has(Buffer::Normals),
        }
    }

    /// The files of a model's first frame.
    pub fn first_files(&self, model: &Path) -> impl Iterator<Item = PathBuf> {
        self.templates().map(|name| name.fill(model, 0)).chain(self.id_table(model))
    }

    /// The JSON file of node names, which all of a model's frames share.
    pub fn id_table(&self, model: &Path) -> Option<PathBuf> {
        let ids = self.buffers.iter().find(|files| files.buffer == Buffer::Ids)?;
        Some(ids.name.without_frame("names").fill(model, 0).with_extension("json"))
    }

    pub fn is_due(&self, file: &Path) -> bool {
        !(self.skip_existing && file.exists())
    }

    /// Whether anything is still to be made of this frame.
    pub fn is_frame_due(&self, model: &Path, frame: usize) -> bool {
        matches!(self.pictures, Some(Pictures::Stdout(_)))
            || self.templates().any(|name| self.is_due(&name.fill(model, frame)))
    }

    /// Whether the model must be read. Only the model itself knows how many frames it has.
    pub fn is_model_due(&self, model: &Path) -> bool {
        self.templates().any(Template::names_frame)
            || self.is_frame_due(model, 0)
            || self.id_table(model).is_some_and(|table| self.is_due(&table))
    }

    fn templates(&self) -> impl Iterator<Item = &Template> {
        let pictures = match &self.pictures {
            Some(Pictures::Numbered(name, _) | Pictures::File(name, _)) => Some(name),
            Some(Pictures::Stdout(_)) | None => None,
        };
        pictures.into_iter().chain(self.buffers.iter().map(|files| &files.name))
    }
}

impl Pictures {
    fn new(
        name: &Path,
        format: Option<Format>,
        is_sequence: bool,
        is_opaque: bool,
    ) -> Result<Self> {
        let to_stdout = name == Path::new("-");
        let format = format.or(Format::of(name)).or(to_stdout.then_some(Format::Png));
        let format = format.with_context(|| {
            format!(
                "cannot write {}: the name must end in .png, .jpg, .webp or .gif",
                name.display()
            )
        })?;
        let template = Template::new(name);
        ensure!(
            is_opaque || format != Format::Jpeg,
            "JPEG has no transparency: write PNG or WebP, or give --background a colour"
        );
        ensure!(
            !is_sequence || format.holds_sequences() || template.names_frame(),
            "only .png and .gif hold several frames: for a file each, put {{frame:4}} in --output"
        );
        if to_stdout {
            ensure!(
                !stdout().is_terminal(),
                "--output - would print a picture file on the terminal"
            );
            return Ok(Self::Stdout(format));
        }
        ensure!(format != Format::Raw, "raw frames are for a pipe: use --output - --format raw");
        Ok(if template.names_frame() { Self::Numbered } else { Self::File }(template, format))
    }
}

impl BufferFiles {
    fn new(buffer: Buffer, path: &Path, is_sequence: bool) -> Result<Self> {
        let (name, as_picture) = (Template::new(path), has_extension(path, "png"));
        ensure!(
            as_picture || has_extension(path, "npy"),
            "cannot write {}: the name must end in .npy or .png",
            path.display()
        );
        ensure!(
            !is_sequence || name.names_frame(),
            "{} holds one frame: put {{frame:4}} in its name",
            path.display()
        );
        Ok(Self { buffer, name, as_picture })
    }
}

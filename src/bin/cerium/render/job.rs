//! One model, from its file to its outputs.
//!
//! Frames are drawn a few at a time by all the workers, and then encoded side by side.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use cerium::glam::Mat3;
use cerium::prelude::Frame;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::products::{BufferFiles, Pictures, Products};
use super::{Order, sheet};
use crate::ending::AtHand;
use crate::messages;
use crate::output::{self, Format, Reel, ReelOptions, Stdout};
use crate::stage::{self, Crew, Stage};

/// The pixels that may wait to be encoded.
const WAITING_PIXELS: usize = 1 << 24;

pub struct Job<'a> {
    order: &'a Order<'a>,
    products: &'a Products,
    model: &'a Path,
    has_written: AtomicBool,
}

/// One moment of a sequence: a frame for each view of it.
struct Take {
    number: usize,
    views: Vec<Frame<'static>>,
}

impl<'a> Job<'a> {
    pub fn new(order: &'a Order, model: &'a Path) -> Self {
        Self { order, products: &order.products, model, has_written: AtomicBool::new(false) }
    }

    /// Returns whether there was anything left to write.
    pub fn run(self, crew: &mut Crew) -> Result<bool> {
        let (products, model) = (self.products, self.model);
        if !products.is_model_due(model) {
            return Ok(false);
        }
        let mut due = products.first_files(model).filter(|file| products.is_due(file));
        due.try_for_each(|file| output::check(&file))?;

        let _at_hand = AtHand::new(model);
        let mut stage = Stage::load(model, &self.order.direction, crew)?;
        stage.model.library.files().iter().for_each(|input| self.order.ledger.protect(input));
        match &products.pictures {
            Some(Pictures::Stdout(format)) => {
                self.film_to(&mut Stdout, *format, &mut stage, crew)?
            }
            Some(Pictures::File(name, format)) if products.is_due(&name.fill(model, 0)) => {
                let encode = |bytes: &mut Vec<u8>| self.film_to(bytes, *format, &mut stage, crew);
                self.write(&name.fill(model, 0), encode)?;
            }
            _ => self.film(&mut stage, crew, |_| Ok(()))?,
        }
        if let Some(table) = products.id_table(model) {
            self.write(&table, |bytes| output::write_json(&stage.model.node_names(), bytes))?;
        }
        if self.order.is_single {
            // The process is about to end, which frees a large model far sooner.
            std::mem::forget(stage);
        }
        Ok(self.has_written.into_inner())
    }

    /// Films into one file.
    fn film_to(
        &self,
        writer: &mut dyn Write,
        format: Format,
        stage: &mut Stage,
        crew: &mut Crew,
    ) -> Result<()> {
        let mut reel = Reel::new(self.reel_options(format, stage.frame_count()), writer)?;
        self.film(stage, crew, |takes| reel.extend(takes, Take::pixels))?;
        reel.finish()
    }

    /// Draws the frames that are due, writes the files that each has to itself, and hands them on.
    fn film(
        &self,
        stage: &mut Stage,
        crew: &mut Crew,
        mut hand_on: impl FnMut(&[Take]) -> Result<()>,
    ) -> Result<()> {
        let is_due = |&number: &usize| self.products.is_frame_due(self.model, number);
        let numbers: Vec<usize> = (0..stage.frame_count()).filter(is_due).collect();
        let progress = match self.order.is_single && numbers.len() > 1 {
            true => messages::progress(numbers.len(), "frames"),
            false => ProgressBar::hidden(),
        };
        let at_once = (WAITING_PIXELS / self.order.pixel_count()).clamp(1, crew.workers());
        let to_file = stage.model.upright.transpose();
        let (mut takes, mut blank) = (Vec::new(), Vec::new());
        for numbers in numbers.chunks(at_once) {
            takes.truncate(numbers.len());
            while takes.len() < numbers.len() {
                let views = stage.new_frames(self.products.outputs())?;
                takes.push(Take { number: 0, views });
            }
            for (take, &number) in takes.iter_mut().zip(numbers) {
                take.number = number;
                stage.draw(crew, number, &mut take.views)?;
                blank.extend(self.is_blank(take).then_some(number));
            }
            takes.par_iter().try_for_each(|take| self.write_own_files(take, to_file))?;
            hand_on(&takes)?;
            progress.inc(numbers.len() as u64);
        }
        stage.warn_of_blank(&blank);
        Ok(())
    }

    fn write_own_files(&self, take: &Take, to_file: Mat3) -> Result<()> {
        if let Some(Pictures::Numbered(name, format)) = &self.products.pictures {
            self.write(&name.fill(self.model, take.number), |bytes| {
                let mut reel = Reel::new(self.reel_options(*format, 1), bytes)?;
                reel.extend(std::slice::from_ref(take), Take::pixels)?;
                reel.finish()
            })?;
        }
        let frame = &take.views[0];
        self.products.buffers.par_iter().try_for_each(
            |&BufferFiles { buffer, ref name, as_picture }| {
                self.write_if_due(&name.fill(self.model, take.number), |path| match as_picture {
                    true => output::write_file(path, &buffer.png(frame, to_file)),
                    false => {
                        output::write_file_with(path, |it| buffer.write_array(frame, to_file, it))
                    }
                })
            },
        )
    }

    /// Encodes and writes a file, if it is due.
    fn write(&self, file: &Path, encode: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
        self.write_if_due(file, |file| {
            let mut bytes = Vec::new();
            encode(&mut bytes)?;
            output::write_file(file, &bytes)
        })
    }

    fn write_if_due(&self, file: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        if self.products.is_due(file) {
            self.order.ledger.claim(file, self.model)?;
            write(file)?;
            self.has_written.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    fn is_blank(&self, take: &Take) -> bool {
        take.views.iter().all(|frame| match &self.products.pictures {
            Some(_) => stage::is_blank(frame, &self.order.direction.look),
            None => self.products.buffers.iter().all(|files| files.buffer.is_empty(frame)),
        })
    }

    fn reel_options(&self, format: Format, frames: usize) -> ReelOptions {
        let direction = &self.order.direction;
        let (background, fps) = (direction.look.background, direction.options.time.fps());
        ReelOptions { format, size: direction.size, background, frames, fps }
    }
}

impl Take {
    fn pixels(&self) -> Cow<'_, [u8]> {
        match &self.views[..] {
            [only] => only.straight_pixels(),
            views => Cow::Owned(sheet::join(views)),
        }
    }
}

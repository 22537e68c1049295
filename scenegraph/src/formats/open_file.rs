//! An open file that several threads can read at once.
//!
//! Most of the time of reading goes in faults on the pages that are read into, which threads can
//! take side by side. Mapping the file would be faster still, but a file that shrank would then
//! end the process.

use std::fs::File;
use std::io::{self, Read};

use anyhow::{Context, Result};
use rayon::prelude::*;

const BYTES_A_JOB: usize = 1 << 20;

pub(super) struct OpenFile {
    pub file: File,
    pub length: u64,
}

impl OpenFile {
    /// Fills `bytes` with what begins at `offset`.
    pub fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        Cursor { file: &self.file, offset }.read_exact(bytes)
    }

    /// Reads its first bytes, or all if it has fewer, on this thread.
    pub fn read_start(&self, most: u64) -> Result<Vec<u8>> {
        let mut bytes = room_for(self.length.min(most))?;
        self.read_at(0, &mut bytes)?;
        Ok(bytes)
    }

    /// Reads all of it, on all cores.
    pub fn read_all(&self) -> Result<Vec<u8>> {
        let mut bytes = room_for(self.length)?;
        let jobs = bytes.par_chunks_mut(BYTES_A_JOB).enumerate();
        jobs.try_for_each(|(job, bytes)| self.read_at((job * BYTES_A_JOB) as u64, bytes))?;
        Ok(bytes)
    }
}

fn room_for(length: u64) -> Result<Vec<u8>> {
    bytemuck::try_zeroed_vec(length.try_into()?).ok().context("there is not enough memory")
}

struct Cursor<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(self.file, bytes, self.offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(self.file, bytes, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

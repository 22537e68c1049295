//! Double buffering for a run of tasks that declare their input and output.
//!
//! ```text
//! read    | 0 | 1 | 2 |
//! compute     | 0 | 1 | 2 |
//! write           | 0 | 1 | 2 |
//! ```
//!
//! The four buffers are the first scratch of every task in the run, so they are always the same
//! bytes. Data lies in its buffer at the alignment that it has in main memory, which lets any
//! address and length be split into legal transfers.

use crate::rules::{self, QUADWORD};
use crate::{Direction, Error, Spe, Tag};

/// Buffers grow in steps, so that tasks of nearly the same size can share them.
const BUFFER_STEP: usize = 1024;
const READ_TAGS: [Tag; 2] = [Tag::new(28), Tag::new(29)];
const WRITE_TAGS: [Tag; 2] = [Tag::new(30), Tag::new(31)];

/// The sizes of the buffers that a task needs. Tasks for which they are equal can share a
/// [`DoubleBuffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataSizes {
    input: usize,
    output: usize,
}

impl DataSizes {
    /// For a task with this many bytes of input and of output, at any alignment.
    pub fn new(input_bytes: usize, output_bytes: usize) -> Self {
        let buffer = |bytes| match bytes {
            0 => 0,
            _ => (bytes + QUADWORD - 1).next_multiple_of(BUFFER_STEP),
        };
        Self { input: buffer(input_bytes), output: buffer(output_bytes) }
    }
}

/// Two input and two output buffers, which successive tasks on one SPE take in turn.
///
/// This is for whoever runs tasks. The SPE must be [`reset`](Spe::reset) before each call of
/// [`read`](Self::read) or [`run`](Self::run), and used for nothing else in between. Tags 28 to 31
/// carry the transfers.
pub struct DoubleBuffer {
    sizes: DataSizes,
    reads: usize,
    runs: usize,
}

impl DoubleBuffer {
    /// Buffers for tasks of these sizes.
    pub fn new(sizes: DataSizes) -> Self {
        Self { sizes, reads: 0, runs: 0 }
    }

    /// Starts to fetch the next task's input, at most one task ahead of the next to run.
    pub fn read(&mut self, spe: &Spe, input: &[u8]) -> Result<(), Error> {
        assert!(self.reads <= self.runs + 1, "both input buffers are in use");
        let turn = self.reads % 2;
        let (buffer, _) = self.buffers(spe, turn)?;
        self.reads += 1;
        if spe.is_cell() && !input.is_empty() {
            buffer[rules::skew(input)..][..input.len()].copy_from_slice(input);
            spe.dma(READ_TAGS[turn]).issue_in_pieces(Direction::Get, input);
        }
        Ok(())
    }

    /// Waits for the oldest input that was [`read`](Self::read), which must be `input`. Calls `body`
    /// on it and on zeroed output. Starts to write that out, and waits for the previous task's.
    pub fn run<E: From<Error>>(
        &mut self,
        spe: &Spe,
        input: &[u8],
        output: &mut [u8],
        body: impl FnOnce(&[u8], &mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        assert!(self.runs < self.reads, "no input has been read");
        let turn = self.runs % 2;
        self.runs += 1;
        let (input_buffer, output_buffer) = self.buffers(spe, turn)?;
        if !spe.is_cell() {
            output.fill(0);
            return body(input, output);
        }

        spe.wait_tags(READ_TAGS[turn].mask());
        let local_input = match input.len() {
            0 => input,
            len => &input_buffer[rules::skew(input)..][..len],
        };
        if output.is_empty() {
            body(local_input, output)?;
        } else {
            let local_output = &mut output_buffer[rules::skew(output)..][..output.len()];
            local_output.fill(0);
            body(local_input, local_output)?;
            output.copy_from_slice(local_output);
            spe.dma(WRITE_TAGS[turn]).issue_in_pieces(Direction::Put, output);
        }
        spe.wait_tags(WRITE_TAGS[1 - turn].mask());
        Ok(())
    }

    /// Waits for all output to reach main memory.
    pub fn flush(&self, spe: &Spe) {
        spe.wait_tags(WRITE_TAGS[0].mask() | WRITE_TAGS[1].mask());
    }

    /// Takes the room for all four buffers, and returns one turn's input and output.
    fn buffers<'a>(
        &self,
        spe: &'a Spe,
        turn: usize,
    ) -> Result<(&'a mut [u8], &'a mut [u8]), Error> {
        let pair = self.sizes.input + self.sizes.output;
        let all = spe.alloc::<u8>(2 * pair)?;
        Ok(all[turn * pair..][..pair].split_at_mut(self.sizes.input))
    }
}

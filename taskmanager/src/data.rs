//! Tasks that declare their input and output, so that the SPE can move both in the background.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::spe_sim::{DataSizes, DoubleBuffer, Spe};
use crate::{Context, Error, Region};

/// What a [data task](crate::Spawner::data_task) reads: a `&[T]` or a [`Region`].
pub struct Input<'a, T>(Place<&'a [T], T>);

/// What a [data task](crate::Spawner::data_task) writes: a `&mut [T]` or a [`Region`].
pub struct Output<'a, T>(Place<&'a mut [T], T>);

enum Place<Slice, T> {
    Borrowed(Slice),
    Shared(Region<T>),
}

impl<Slice: AsRef<[T]>, T> Place<Slice, T> {
    fn size_in_bytes(&self) -> usize {
        match self {
            Self::Borrowed(slice) => size_of_val(slice.as_ref()),
            Self::Shared(region) => region.len() * size_of::<T>(),
        }
    }
}

impl<'a, T> From<&'a [T]> for Input<'a, T> {
    fn from(slice: &'a [T]) -> Self {
        Self(Place::Borrowed(slice))
    }
}

impl<T> From<Region<T>> for Input<'_, T> {
    fn from(region: Region<T>) -> Self {
        Self(Place::Shared(region))
    }
}

impl<'a, T> From<&'a mut [T]> for Output<'a, T> {
    fn from(slice: &'a mut [T]) -> Self {
        Self(Place::Borrowed(slice))
    }
}

impl<T> From<Region<T>> for Output<'_, T> {
    fn from(region: Region<T>) -> Self {
        Self(Place::Shared(region))
    }
}

impl<T: Pod> Input<'_, T> {
    fn bytes(&mut self) -> Result<&[u8], Error> {
        Ok(cast_slice(match &mut self.0 {
            Place::Borrowed(slice) => slice,
            Place::Shared(region) => region.read()?,
        }))
    }
}

impl<T: Pod> Output<'_, T> {
    fn bytes(&mut self) -> Result<&mut [u8], Error> {
        Ok(cast_slice_mut(match &mut self.0 {
            Place::Borrowed(slice) => slice,
            Place::Shared(region) => region.write()?,
        }))
    }
}

/// A data task without its types. It is read once and then, if that went well, run once.
pub(crate) trait DataTask<'s>: Send {
    fn sizes(&self) -> DataSizes;

    /// Claims the task's regions, and starts to fetch its input.
    fn read(&mut self, buffers: &mut DoubleBuffer, spe: &Spe) -> Result<(), Error>;

    /// Runs the body, and lets go of the regions.
    fn run(&mut self, buffers: &mut DoubleBuffer, cx: &Context<'_, 's>) -> Result<(), Error>;
}

pub(crate) struct Declared<'s, I, O, F>(Option<(Input<'s, I>, Output<'s, O>, F)>);

const NOT_YET_RUN: &str = "a data task runs once";

impl<'s, I, O, F> Declared<'s, I, O, F> {
    pub fn new(input: Input<'s, I>, output: Output<'s, O>, body: F) -> Self {
        Self(Some((input, output, body)))
    }
}

impl<'s, I, O, F> DataTask<'s> for Declared<'s, I, O, F>
where
    I: Pod + Send + Sync,
    O: Pod + Send + Sync,
    F: FnOnce(&Context<'_, 's>, &[I], &mut [O]) -> Result<(), Error> + Send,
{
    fn sizes(&self) -> DataSizes {
        let (input, output, _) = self.0.as_ref().expect(NOT_YET_RUN);
        DataSizes::new(input.0.size_in_bytes(), output.0.size_in_bytes())
    }

    fn read(&mut self, buffers: &mut DoubleBuffer, spe: &Spe) -> Result<(), Error> {
        let (input, output, _) = self.0.as_mut().expect(NOT_YET_RUN);
        output.bytes()?;
        Ok(buffers.read(spe, input.bytes()?)?)
    }

    fn run(&mut self, buffers: &mut DoubleBuffer, cx: &Context<'_, 's>) -> Result<(), Error> {
        let (mut input, mut output, body) = self.0.take().expect(NOT_YET_RUN);
        buffers.run(cx.spe(), input.bytes()?, output.bytes()?, |input, output| {
            body(cx, cast_slice(input), cast_slice_mut(output))
        })
    }
}

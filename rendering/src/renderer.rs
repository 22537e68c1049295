//! The ways to have a draw list drawn: one at a time, or with several in flight.

use std::{borrow::Cow, collections::VecDeque, fmt, rc::Rc, sync::Arc};

use cerium_taskmanager::{Spawner, TaskManager};

use crate::{
    DrawList, Encoding, Error, Frame, Result, Sampler, SimdLevel, Texture,
    frame::Target,
    pipeline::{Earlier, InFlight, Pipeline},
    shading::MAX_CACHED_TILES,
};

/// How a [`Renderer`] works. None of these changes a picture.
#[derive(Clone, Copy, Debug)]
pub struct RendererOptions {
    /// The instruction set.
    pub simd: SimdLevel,
    /// The tiles that each SPE keeps under the `cell` memory model, from 1 to 128.
    pub tile_cache: usize,
    /// Whether objects and clusters that are out of view or hidden are skipped whole.
    pub culling: bool,
    /// The bytes that SpanPacks may take, over all workers. Past it, spans are made and drawn in
    /// smaller parts of the frame, down to one region at a time.
    pub span_memory: usize,
    /// Whether workers finish one [submitted](Renderer::submit) frame before they draw the next, as
    /// a game wants. Otherwise each may draw a whole frame, which is a little faster, but delivers
    /// frames in pairs.
    pub even_pace: bool,
}

impl Default for RendererOptions {
    fn default() -> Self {
        Self {
            simd: SimdLevel::Auto,
            tile_cache: MAX_CACHED_TILES,
            culling: true,
            span_memory: 128 << 20,
            even_pace: false,
        }
    }
}

/// Draws [`DrawList`]s into [`Frame`]s, as tasks of a [`TaskManager`].
pub struct Renderer {
    manager: Rc<TaskManager>,
    pipeline: Pipeline,
    even_pace: bool,
    submitted: VecDeque<(InFlight<'static>, Arc<Target<'static>>)>,
}

impl Renderer {
    /// Takes a manager, or an `Rc` of one that is shared.
    ///
    /// Fails if an option is out of range, or the processor lacks the instruction set.
    pub fn new(manager: impl Into<Rc<TaskManager>>, options: RendererOptions) -> Result<Self> {
        if !(1..=MAX_CACHED_TILES).contains(&options.tile_cache) {
            let tiles = options.tile_cache;
            return Err(Error::Option(format!(
                "a tile cache holds 1 to {MAX_CACHED_TILES} tiles, not {tiles}"
            )));
        }
        let manager = manager.into();
        let pipeline = Pipeline::new(options, manager.workers())?;
        Ok(Self { manager, pipeline, even_pace: options.even_pace, submitted: VecDeque::new() })
    }

    /// The workers that it draws on, which other tasks may use too.
    pub fn manager(&self) -> &TaskManager {
        &self.manager
    }

    /// Draws one frame, and returns when it is complete.
    pub fn draw(&mut self, list: &DrawList, frame: &mut Frame) -> Result<()> {
        self.stream(frame, |stream| stream.start(Cow::Borrowed(list)))
    }

    /// Draws one frame into a new texture, which later frames can show.
    pub fn draw_texture(
        &mut self,
        list: &DrawList,
        [width, height]: [u32; 2],
        sampler: Sampler,
    ) -> Result<Texture> {
        let mut frame = Frame::new(width, height)?;
        self.draw(list, &mut frame)?;
        let texels = if list.look.background[3] == u8::MAX {
            frame.pixels().into()
        } else {
            frame.straight_pixels()
        };
        Texture::new(width, height, &texels, Encoding::Srgb, sampler)
    }

    /// Starts drawing into `frame`, so that the caller can prepare the next list meanwhile. Once
    /// enough frames are in flight to keep the workers busy, it waits for the oldest and hands that
    /// back.
    ///
    /// Two are enough, unless frames are too small to share between workers: 64×64 or so. With
    /// [`even_pace`](RendererOptions::even_pace) there are never more.
    pub fn submit(
        &mut self,
        list: DrawList,
        frame: Frame<'static>,
    ) -> Result<Option<Frame<'static>>> {
        list.validate()?;
        let enough = if self.even_pace {
            2
        } else {
            self.pipeline.frames_to_keep_busy(&list, frame.layout.size)
        };
        let target = Arc::new(Target::new(frame));
        let ahead = self.submitted.back().filter(|_| self.even_pace);
        let ahead = ahead.map(|(earlier, _)| Earlier::ToFinishFirst(earlier));
        let in_flight = self.pipeline.spawn(
            &self.manager,
            self.manager.spawner(),
            Cow::Owned(list),
            target.clone(),
            ahead,
        )?;
        self.submitted.push_back((in_flight, target));
        if self.submitted.len() < enough { Ok(None) } else { self.finish_oldest().transpose() }
    }

    /// Waits for the submitted frames that have not been handed back yet, and returns them in order.
    pub fn finish(&mut self) -> Result<Vec<Frame<'static>>> {
        // None stays in flight, even after one has failed.
        let outcomes: Vec<_> = std::iter::from_fn(|| self.finish_oldest()).collect();
        outcomes.into_iter().collect()
    }

    fn finish_oldest(&mut self) -> Option<Result<Frame<'static>>> {
        let (in_flight, target) = self.submitted.pop_front()?;
        if let Err(error) = self.manager.wait(in_flight.done) {
            return Some(Err(error.into()));
        }
        self.pipeline.retire(in_flight);
        let target = Arc::into_inner(target).expect("finished tasks have dropped what they held");
        Some(Ok(target.into_frame()))
    }

    /// Lends one frame, such as a mapped framebuffer, for list after list to be drawn into.
    /// Returns when `body` has, and its last list is complete.
    pub fn stream<'a, R>(
        &mut self,
        frame: &'a mut Frame,
        body: impl FnOnce(&mut Stream<'_, 'a>) -> Result<R>,
    ) -> Result<R> {
        let Self { manager, pipeline, .. } = self;
        let target = Arc::new(Target::new(frame.lend()));
        manager.scope(|spawner| {
            let mut stream = Stream { manager, spawner, pipeline, target, earlier: None };
            let result = body(&mut stream)?;
            stream.finish_earlier(None)?;
            Ok(result)
        })?
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("manager", &self.manager).finish_non_exhaustive()
    }
}

/// Successive pictures on one frame. See [`Renderer::stream`].
pub struct Stream<'r, 'a> {
    manager: &'r TaskManager,
    spawner: &'r Spawner<'a>,
    pipeline: &'r mut Pipeline,
    target: Arc<Target<'a>>,
    earlier: Option<InFlight<'a>>,
}

impl<'a> Stream<'_, 'a> {
    /// Starts drawing `list`, then waits for the list before it. Each region of the frame is drawn
    /// only after the earlier list's.
    pub fn submit(&mut self, list: DrawList) -> Result<()> {
        self.start(Cow::Owned(list))
    }

    fn start(&mut self, list: Cow<'a, DrawList>) -> Result<()> {
        list.validate()?;

        let in_flight = self.pipeline.spawn(
            self.manager,
            self.spawner,
            list,
            self.target.clone(),
            self.earlier.as_ref().map(Earlier::OnTheSameTarget),
        )?;
        self.finish_earlier(Some(in_flight))
    }

    fn finish_earlier(&mut self, next: Option<InFlight<'a>>) -> Result<()> {
        if let Some(earlier) = std::mem::replace(&mut self.earlier, next) {
            self.manager.wait(earlier.done)?;
            self.pipeline.retire(earlier);
        }
        Ok(())
    }
}

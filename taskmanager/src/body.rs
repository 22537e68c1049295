//! A task's code, stored without its type, its lifetime or (if it is small) an allocation.

#![allow(unsafe_code)]

use smallbox::{SmallBox, smallbox};

use crate::data::DataTask;
use crate::{Context, Error};

/// Room for 96 bytes of captures, and a word to say whether a `FnOnce` has been called.
type Inline<T> = SmallBox<T, [usize; 13]>;

type Outcome = Result<(), Error>;
pub(crate) type OnceFn<'s> = dyn FnMut(&Context<'_, 's>) -> Outcome + Send + 's;
pub(crate) type IndexFn<'s> = dyn Fn(&Context<'_, 's>, usize) -> Outcome + Send + Sync + 's;
pub(crate) type CallbackFn<'s> = dyn FnMut(Result<(), &Error>) + Send + 's;

/// What a task does. Its closure may borrow for `'s`.
pub(crate) enum Body<'s> {
    /// Nothing: a scope, or a slot with no task in it.
    Empty,
    Once(Inline<OnceFn<'s>>),
    Iterate {
        count: usize,
        body: Inline<IndexFn<'s>>,
    },
    Data(Inline<dyn DataTask<'s> + 's>),
    /// The one kind that runs even when a dependency has failed.
    Callback(Inline<CallbackFn<'s>>),
}

impl<'s> Body<'s> {
    #[inline(always)]
    pub fn once(body: impl FnOnce(&Context<'_, 's>) -> Outcome + Send + 's) -> Self {
        let mut body = Some(body);
        let call = move |cx: &Context<'_, 's>| body.take().map_or(Ok(()), |body| body(cx));
        Self::Once(smallbox!(call))
    }

    #[inline(always)]
    pub fn iterate(
        count: usize,
        body: impl Fn(&Context<'_, 's>, usize) -> Outcome + Send + Sync + 's,
    ) -> Self {
        Self::Iterate { count, body: smallbox!(body) }
    }

    #[inline(always)]
    pub fn data(task: impl DataTask<'s> + 's) -> Self {
        Self::Data(smallbox!(task))
    }

    #[inline(always)]
    pub fn callback(callback: impl FnOnce(Result<(), &Error>) + Send + 's) -> Self {
        let mut callback = Some(callback);
        let call = move |outcome: Result<(), &Error>| {
            if let Some(callback) = callback.take() {
                callback(outcome);
            }
        };
        Self::Callback(smallbox!(call))
    }

    /// Forgets what the body borrows.
    ///
    /// # Safety
    ///
    /// The result must be neither run nor dropped once `'s` has ended, and the same goes for
    /// whatever it spawns.
    #[inline(always)]
    pub unsafe fn erase(self) -> Body<'static> {
        // SAFETY: only a lifetime changes, and the caller answers for that.
        unsafe { std::mem::transmute::<Body<'s>, Body<'static>>(self) }
    }
}

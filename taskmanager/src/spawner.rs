//! Describing tasks and starting them.

use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Mutex;

use bytemuck::Pod;

use crate::body::Body;
use crate::data::Declared;
use crate::scheduler::Draft;
use crate::spe_sim::Spe;
use crate::task::Origin;
use crate::worker::Worker;
use crate::{Error, Input, Output, Placement, TaskId, lock};

/// Makes tasks that may borrow for `'scope`.
///
/// There are three sources: [`TaskManager::spawner`](crate::TaskManager::spawner),
/// [`TaskManager::scope`](crate::TaskManager::scope) and [`Context::spawner`].
///
/// A task cannot borrow what might be gone before it runs:
///
/// ```compile_fail,E0597
/// # let manager = cerium_taskmanager::TaskManager::new(Default::default()).unwrap();
/// manager.scope(|spawner| {
///     let local = 1;
///     let borrowed = &local;
///     spawner.task("dangle", move |_| Ok(println!("{borrowed}"))).spawn();
/// });
/// ```
pub struct Spawner<'scope> {
    pub(crate) worker: Rc<Worker>,
    origin: Origin,
    /// Invariant, or a spawner could pass for one whose tasks end sooner.
    scope: PhantomData<fn(&'scope ()) -> &'scope ()>,
}

impl<'scope> Spawner<'scope> {
    /// Unless `'scope` is `'static`, the origin's parent must finish before `'scope` ends.
    #[inline]
    pub(crate) fn new(worker: Rc<Worker>, origin: Origin) -> Self {
        Self { worker, origin, scope: PhantomData }
    }

    /// A task that runs `body` once. Its parameters are what the closure captures: up to 96 bytes
    /// of them cost no allocation.
    #[inline]
    pub fn task(
        &self,
        name: &'static str,
        body: impl FnOnce(&Context<'_, 'scope>) -> Result<(), Error> + Send + 'scope,
    ) -> TaskBuilder<'_, 'scope> {
        self.builder(name, || Body::once(body))
    }

    /// A task that runs `body` for each index below `count`, on as many SPEs as are free.
    ///
    /// Each index has a fresh local store. A worker takes indices in ascending order, and runs the
    /// tasks that one has spawned before it starts another. After a failure, no more are started.
    #[inline]
    pub fn iterate(
        &self,
        name: &'static str,
        count: usize,
        body: impl Fn(&Context<'_, 'scope>, usize) -> Result<(), Error> + Send + Sync + 'scope,
    ) -> TaskBuilder<'_, 'scope> {
        self.builder(name, || Body::iterate(count, body))
    }

    /// An array of tasks, one for each item, that share their dependencies, placement and id.
    ///
    /// It is [`iterate`](Self::iterate) for items that each task must own, such as `&mut` chunks.
    pub fn array<Items>(
        &self,
        name: &'static str,
        items: Items,
        body: impl Fn(&Context<'_, 'scope>, Items::Item) -> Result<(), Error> + Send + Sync + 'scope,
    ) -> TaskBuilder<'_, 'scope>
    where
        Items: IntoIterator<IntoIter: ExactSizeIterator + Send + 'scope>,
    {
        let items = items.into_iter();
        let (count, items) = (items.len(), Mutex::new(items));
        self.iterate(name, count, move |cx, _| {
            let item = lock(&items).next();
            item.map_or(Ok(()), |item| body(cx, item))
        })
    }

    /// A task whose input is fetched before it runs, and whose output is written back after.
    ///
    /// The output starts as zeroes. Both may have any length and alignment. Both are double
    /// buffered, so each takes twice its size from the local store.
    #[inline]
    pub fn data_task<I: Pod + Send + Sync, O: Pod + Send + Sync>(
        &self,
        name: &'static str,
        input: impl Into<Input<'scope, I>>,
        output: impl Into<Output<'scope, O>>,
        body: impl FnOnce(&Context<'_, 'scope>, &[I], &mut [O]) -> Result<(), Error> + Send + 'scope,
    ) -> TaskBuilder<'_, 'scope> {
        let task = Declared::new(input.into(), output.into(), body);
        self.builder(name, || Body::data(task))
    }

    #[inline(always)]
    fn builder(
        &self,
        name: &'static str,
        body: impl FnOnce() -> Body<'scope>,
    ) -> TaskBuilder<'_, 'scope> {
        #[expect(unsafe_code)]
        // SAFETY: the builder, which `'scope` outlives, drops the body or spawns it. The spawner's
        // parent then finishes before `'scope` ends, and cannot finish until this task and all that
        // it spawns have dropped their bodies. A leaked builder does neither; see `Slot`'s `Drop`.
        let draft = Some(self.worker.graph.draft(name, || unsafe { body().erase() }));
        let (placement, dependencies) = (Placement::Any, Vec::new());
        TaskBuilder { spawner: self, name, placement, dependencies, draft }
    }
}

/// A task that has not been spawned yet.
#[must_use = "a task does nothing until it is spawned"]
pub struct TaskBuilder<'a, 'scope> {
    spawner: &'a Spawner<'scope>,
    name: &'static str,
    placement: Placement,
    dependencies: Vec<TaskId>,
    /// `None` once spawned.
    draft: Option<Draft>,
}

impl<'scope> TaskBuilder<'_, 'scope> {
    /// Starts this task only once `task` has finished. If that fails, this fails without running.
    #[inline]
    pub fn wait_for(self, task: TaskId) -> Self {
        self.wait_for_all([task])
    }

    /// [Waits for](Self::wait_for) each of `tasks`.
    #[inline]
    pub fn wait_for_all(mut self, tasks: impl IntoIterator<Item = TaskId>) -> Self {
        if self.dependencies.capacity() == 0 {
            let spare = self.spawner.worker.spare_lists.borrow_mut().pop();
            self.dependencies = spare.unwrap_or_default();
        }
        self.dependencies.extend(tasks);
        self
    }

    /// Says where the task may run. The tasks that it spawns are not bound by this.
    #[inline]
    pub fn on(mut self, placement: Placement) -> Self {
        self.placement = placement;
        self
    }

    /// Hands the task to the manager.
    ///
    /// It counts as finished when its closure has run and been dropped, and every task that it
    /// spawned has finished. If one of those fails, so does this.
    #[inline(always)]
    pub fn spawn(mut self) -> TaskId {
        let Spawner { worker, origin, .. } = self.spawner;
        let draft = self.draft.take().expect("a builder is spawned once");
        let id = worker.graph.id_for(&draft);
        worker.graph.spawn(draft, origin, self.placement, &self.dependencies);
        worker.observer.spawned(id, origin, self.placement, &self.dependencies);
        id
    }

    /// [Spawns](Self::spawn) the task, with a callback for when it has finished, well or badly.
    ///
    /// The callback runs on the main thread, while that waits. The id returned covers it too.
    pub fn spawn_then(self, callback: impl FnOnce(Result<(), &Error>) + Send + 'scope) -> TaskId {
        let callback = self.spawner.builder(self.name, || Body::callback(callback));
        callback.on(Placement::Main).wait_for(self.spawn()).spawn()
    }
}

impl Drop for TaskBuilder<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        let worker = &self.spawner.worker;
        if let Some(draft) = self.draft.take() {
            worker.graph.discard(draft);
        }
        if self.dependencies.capacity() > 0 {
            self.dependencies.clear();
            worker.spare_lists.borrow_mut().push(std::mem::take(&mut self.dependencies));
        }
    }
}

/// What a running task is given.
pub struct Context<'a, 'scope> {
    spe: &'a Spe,
    spawner: &'a Spawner<'scope>,
}

impl<'a, 'scope> Context<'a, 'scope> {
    #[inline]
    pub(crate) fn new(spe: &'a Spe, spawner: &'a Spawner<'scope>) -> Self {
        Self { spe, spawner }
    }

    /// The SPE that the task is running on: its local store, and its way to main memory.
    #[inline]
    pub fn spe(&self) -> &'a Spe {
        self.spe
    }

    /// That SPE's number, as in [`Placement::Spe`].
    #[inline]
    pub fn spe_number(&self) -> usize {
        self.spawner.worker.graph.worker()
    }

    /// Spawns children of this task.
    #[inline]
    pub fn spawner(&self) -> &'a Spawner<'scope> {
        self.spawner
    }
}

//! What a behaviour is given: the scene to read, and a queue for its other effects.

use std::any::Any;
use std::fmt;

use super::list::Phase;
use super::{STEP_SECONDS, steps_in};
use crate::tree::WORLD;
use crate::{Id, Input, Library, Node, NodeId, Random, Result, SceneGraph};

type Change = Box<dyn FnOnce(&mut SceneGraph) -> Result<()> + Send>;

pub(super) enum Command {
    Run(Change),
    Remove(NodeId),
}

/// The low bits of the scene's count of steps: without the paused ones, and with them. A behaviour
/// keeps both, since its node may start or stop ignoring pauses.
pub(super) type Counts = [u32; 2];

/// One step, as a behaviour sees it.
///
/// The methods that change the scene are *commands*. They take effect once every node's hook of
/// this kind has run, in the order of the nodes' making, except that removals come last.
pub struct Tick<'a> {
    /// The behaviour's own node.
    pub id: NodeId,
    /// How long the step is: always a sixtieth of a second.
    pub seconds: f32,
    /// The seconds since the behaviour started. Pauses count only if its node ignores them.
    pub age: f32,
    /// What the player does in this step.
    pub input: &'a Input,
    /// The scene as it was before any hook of this kind ran.
    pub scene: &'a SceneGraph,
    /// Random numbers for this node and this step.
    pub random: Random,

    pub(super) phase: Phase,
    pub(super) now: Counts,
    pub(super) has_declined: bool,
    pub(super) has_finished: bool,
    pub(super) is_leaving: bool,
    ignores_pause: bool,
    steps: u32,
    number: u32,
    /// Each with the number of the node that gave it.
    commands: &'a mut Vec<(u32, Command)>,
}

impl<'a> Tick<'a> {
    /// The scene's [state](SceneGraph::set_state) of type `T`.
    ///
    /// # Panics
    /// If none has been set.
    #[track_caller]
    pub fn state<T: Any>(&self) -> &'a T {
        self.scene.state()
    }

    /// True in one step out of every `seconds`, beginning with the behaviour's first.
    pub fn every(&self, seconds: f32) -> bool {
        self.steps.is_multiple_of(steps_in(seconds).max(1))
    }

    /// Ends this behaviour, without its stop hook. The node stays.
    pub fn finish(&mut self) {
        self.has_finished = true;
    }

    /// Commands any change. Its error ends the step, unless it is only that a node is gone.
    pub fn later(&mut self, change: impl FnOnce(&mut SceneGraph) -> Result<()> + Send + 'static) {
        self.commands.push((self.number, Command::Run(Box::new(change))));
    }

    /// Commands a change to the scene's [state](SceneGraph::set_state), such as to the score.
    pub fn update<T: Any>(&mut self, change: impl FnOnce(&mut T) + Send + 'static) {
        self.later(|scene| {
            change(scene.state_mut());
            Ok(())
        });
    }

    /// Commands a change to another node, if it is still there.
    pub fn edit(&mut self, node: NodeId, change: impl FnOnce(&mut Node) + Send + 'static) {
        self.later(move |scene| scene.get_mut(node).map(change));
    }

    /// Commands [`SceneGraph::spawn`], and has `set_up` place the copy and give it behaviours.
    pub fn spawn<'n>(
        &mut self,
        library: &Library,
        id: impl Into<Id<'n>>,
        set_up: impl FnOnce(&mut Node) + Send + 'static,
    ) {
        self.spawn_under(None, library, id.into(), set_up);
    }

    /// As [`Self::spawn`], but as the last child of `parent`, if that is still there.
    pub fn spawn_in<'n>(
        &mut self,
        parent: NodeId,
        library: &Library,
        id: impl Into<Id<'n>>,
        set_up: impl FnOnce(&mut Node) + Send + 'static,
    ) {
        self.spawn_under(Some(parent), library, id.into(), set_up);
    }

    /// Commands the removal of a node and its descendants. Removing it twice is harmless.
    pub fn remove(&mut self, node: NodeId) {
        self.is_leaving |= node == self.id;
        self.commands.push((self.number, Command::Remove(node)));
    }

    /// Commands the removal of the behaviour's own node. It is told of no further hit.
    pub fn remove_self(&mut self) {
        self.remove(self.id);
    }

    /// Commands [`SceneGraph::quit`].
    pub fn quit(&mut self) {
        self.later(|scene| {
            scene.quit();
            Ok(())
        });
    }

    #[inline]
    pub(super) fn new(
        scene: &'a SceneGraph,
        id: NodeId,
        node: &Node,
        phase: Phase,
        commands: &'a mut Vec<(u32, Command)>,
    ) -> Self {
        let moment = scene.history.step() << 2 | phase as u64;
        Self {
            id,
            seconds: STEP_SECONDS,
            age: 0.0,
            input: &scene.input,
            scene,
            random: scene.random.branch(moment).branch(node.number.into()),
            phase,
            now: [scene.steps() as u32, scene.history.step() as u32],
            has_declined: false,
            has_finished: false,
            is_leaving: false,
            ignores_pause: node.ignores_pause,
            steps: 0,
            number: node.number,
            commands,
        }
    }

    /// Turns to the behaviour that started at `start`.
    #[inline]
    pub(super) fn begin_behavior(&mut self, start: Counts) {
        let count = usize::from(self.ignores_pause);
        self.steps = self.now[count].wrapping_sub(start[count]);
        self.age = self.steps as f32 * STEP_SECONDS;
        (self.has_declined, self.has_finished) = (false, false);
    }

    /// Says that the hook is the default one, which need never be called again.
    pub(super) fn decline(&mut self) {
        self.has_declined = true;
    }

    fn spawn_under(
        &mut self,
        parent: Option<NodeId>,
        library: &Library,
        id: Id,
        set_up: impl FnOnce(&mut Node) + Send + 'static,
    ) {
        let (index, library) = (library.find(id), library.clone());
        self.later(move |scene| {
            let parent = parent.map_or(Ok(WORLD), |parent| scene.slot(parent))?;
            let copy = scene.spawn_index(parent, &library, index?);
            scene.get_mut(copy).map(set_up)
        });
    }
}

impl fmt::Debug for Tick<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tick").field("id", &self.id).field("age", &self.age).finish_non_exhaustive()
    }
}

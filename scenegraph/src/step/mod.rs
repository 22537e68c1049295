//! One sixtieth of a second of a game.
//!
//! Behaviours run in three *phases*: moves, collisions and late updates. Within a phase the scene
//! is only read. Each behaviour works on a draft of its own node, and queues its other effects as
//! commands. When all tasks have ended, the drafts replace their nodes, and the commands are
//! applied in the order of the nodes' numbers. No behaviour can see what another does in the same
//! phase, so neither the order of the tasks nor the number of workers can matter.

mod behavior;
mod block;
mod history;
mod list;
mod tick;

use std::mem;

use cerium_taskmanager::TaskManager;

use crate::collision::Grid;
use crate::graph::exclusive;
use crate::tree::Slot;
use crate::{Error, Input, Node, NodeId, Result, SceneGraph, tasks};
pub use behavior::Behavior;
use block::{BLOCK_SIZE, Block};
pub(crate) use history::History;
pub(crate) use list::ListEdit;
use list::{BehaviorList, Phase};
use tick::Command;
pub use tick::Tick;

/// How many steps make a second, whatever the frame rate.
pub const STEPS_PER_SECOND: u32 = 60;
/// How long a step is.
pub const STEP_SECONDS: f32 = 1.0 / STEPS_PER_SECOND as f32;

/// The whole number of steps that is nearest to `seconds`.
pub(crate) fn steps_in(seconds: f32) -> u32 {
    (seconds * STEPS_PER_SECOND as f32 + 0.5) as u32
}

#[derive(Default)]
pub(crate) struct Clock {
    /// Paused ones do not count.
    steps: u64,
    /// Whether the latest step counted.
    pub has_run: bool,
    has_quit: bool,
}

type StepHook = Box<dyn FnMut(&mut SceneGraph) -> Result<()> + Send>;

/// All of a scene's behaviours.
#[derive(Default)]
pub(crate) struct Behaviors {
    hooks: Vec<StepHook>,
    /// One for each run of slots, up to the last that has had a behaviour.
    blocks: Vec<Block>,
    /// Removed nodes whose stop hooks are yet to run.
    departed: Vec<(NodeId, Node, BehaviorList)>,
    grid: Grid,
}

impl Behaviors {
    pub fn has_behaviors(&self, slot: Slot) -> bool {
        self.blocks
            .get(slot / BLOCK_SIZE)
            .is_some_and(|block| block.has_behaviors(slot % BLOCK_SIZE))
    }

    /// Takes the behaviours from a slot whose node has been removed.
    pub fn dismiss(&mut self, slot: Slot, id: NodeId, node: Node) {
        if self.has_behaviors(slot) {
            self.departed.push((id, node, self.blocks[slot / BLOCK_SIZE].take(slot % BLOCK_SIZE)));
        }
    }

    fn adopt(&mut self, slot: Slot, node: &mut Node) {
        if node.list_edits.is_some() {
            self.blocks.resize_with(self.blocks.len().max(slot / BLOCK_SIZE + 1), Block::default);
            self.blocks[slot / BLOCK_SIZE].adopt(slot % BLOCK_SIZE, node);
        }
    }
}

impl SceneGraph {
    /// Adds a hook that runs at the start of every step, paused or not, on the calling thread and
    /// with the whole scene to change. It is the place for a game's rules: waves, stages, menus.
    pub fn on_step(&mut self, hook: impl FnMut(&mut Self) -> Result<()> + Send + 'static) {
        exclusive(&mut self.behaviors).hooks.push(Box::new(hook));
    }

    /// Plays one step: the step hooks, animations, moves and actions, collisions, and late updates.
    ///
    /// It fails if a hook or a command does, or if a behaviour panics. The rest of that step is then
    /// dropped, and the scene can still be stepped.
    pub fn step(&mut self, manager: &TaskManager, input: Input) -> Result<()> {
        self.input = input;
        self.note_first_bounds();
        self.settle();
        self.history.begin_step();
        let outcome = self.play_step(manager);
        self.history.end_step();
        outcome
    }

    /// How many steps have been played, not counting paused ones.
    pub fn steps(&self) -> u64 {
        self.clock.steps
    }

    /// The seconds that have been played, not counting paused ones.
    pub fn time(&self) -> f32 {
        (self.clock.steps as f64 / f64::from(STEPS_PER_SECOND)) as f32
    }

    /// Asks the game loop to end after this step.
    pub fn quit(&mut self) {
        self.clock.has_quit = true;
    }

    /// Whether the game has asked to end.
    pub fn has_quit(&self) -> bool {
        self.clock.has_quit
    }

    fn play_step(&mut self, manager: &TaskManager) -> Result<()> {
        let mut hooks = mem::take(&mut exclusive(&mut self.behaviors).hooks);
        let outcome = hooks.iter_mut().try_for_each(|hook| hook(self));
        exclusive(&mut self.behaviors).hooks.splice(..0, hooks);
        outcome?;
        self.apply(Vec::new())?;

        self.clock.has_run = !self.paused;
        if self.clock.has_run {
            self.clock.steps += 1;
            self.screen.scroll();
            self.advance_animations(manager)?;
        }
        self.play_phase(manager, Phase::Move)?;
        if self.clock.has_run && self.awaits(Phase::Collision) {
            self.find_hits(manager)?;
            self.play_phase(manager, Phase::Collision)?;
        }
        self.play_phase(manager, Phase::Late)
    }

    fn awaits(&mut self, phase: Phase) -> bool {
        exclusive(&mut self.behaviors).blocks.iter().any(|block| block.awaits(phase))
    }

    /// Hands each block the hits on its nodes.
    fn find_hits(&mut self, manager: &TaskManager) -> Result<()> {
        let mut grid = mem::take(&mut exclusive(&mut self.behaviors).grid);
        let hits = grid.find_hits(self, manager)?;
        let behaviors = exclusive(&mut self.behaviors);
        behaviors.grid = grid;
        for (slot, hit) in hits.into_iter().flatten() {
            if let Some(block) = behaviors.blocks.get_mut(slot / BLOCK_SIZE) {
                block.expect(slot % BLOCK_SIZE, hit);
            }
        }
        Ok(())
    }

    fn play_phase(&mut self, manager: &TaskManager, phase: Phase) -> Result<()> {
        if !self.awaits(phase) {
            return self.apply(Vec::new());
        }
        let mut blocks = mem::take(&mut exclusive(&mut self.behaviors).blocks);
        let outcome = self.run_blocks(manager, &mut blocks, phase);
        if outcome.is_err() {
            blocks.iter_mut().for_each(Block::abandon);
        }
        let commands = blocks.iter_mut().flat_map(|block| block.commands.drain(..)).collect();
        exclusive(&mut self.behaviors).blocks = blocks;
        outcome?;
        self.apply(commands)
    }

    fn run_blocks(
        &mut self,
        manager: &TaskManager,
        blocks: &mut [Block],
        phase: Phase,
    ) -> Result<()> {
        let due = blocks.iter_mut().enumerate().filter(|(_, block)| block.awaits(phase));
        tasks::in_tasks(manager, phase.name(), due.collect(), |(index, block)| {
            block.run(self, index * BLOCK_SIZE, phase);
        })?;

        let (step, pasts) = self.history.pasts(self.nodes.len().min(blocks.len() * BLOCK_SIZE));
        let runs = self.nodes.chunks_mut(BLOCK_SIZE).zip(pasts.chunks_mut(BLOCK_SIZE));
        let due = blocks.iter_mut().zip(runs).filter(|(block, _)| block.has_drafts());
        tasks::for_each(Some(manager), "Commit", due.collect(), |(block, (nodes, pasts))| {
            block.commit(nodes, pasts, step);
        })
    }

    /// Applies commands, and then those of the stop hooks that they set off.
    fn apply(&mut self, mut commands: Vec<(u32, Command)>) -> Result<()> {
        loop {
            // Removals come last, so that a command finds every node that its behaviour saw.
            commands
                .sort_by_key(|(number, command)| (matches!(command, Command::Remove(_)), *number));
            for (_, command) in commands.drain(..) {
                match command {
                    Command::Remove(node) => self.remove(node),
                    Command::Run(change) => match change(self) {
                        Ok(()) | Err(Error::StaleNode) => {}
                        Err(error) => return Err(error),
                    },
                }
            }
            for (id, mut node, mut list) in mem::take(&mut exclusive(&mut self.behaviors).departed)
            {
                let mut tick = Tick::new(self, id, &node, Phase::Stop, &mut commands);
                list.stop(&mut node, &mut tick);
            }
            if commands.is_empty() {
                self.settle();
                return Ok(());
            }
        }
    }

    /// Takes up the new behaviours and the jumps of the nodes that have been edited.
    fn settle(&mut self) {
        while let Some(slot) = self.history.pop_edited() {
            let node = &mut self.nodes[slot];
            if mem::take(&mut node.has_jumped) {
                self.history.jump(slot, &node.transform);
            }
            exclusive(&mut self.behaviors).adopt(slot, node);
        }
    }
}

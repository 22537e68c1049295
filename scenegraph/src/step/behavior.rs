//! What a node does: behaviours, and the ways to give it one.

use super::Tick;
use super::list::{Attached, ListEdit, Phase};
use crate::graph::exclusive;
use crate::{Action, Hit, Node};

/// What a node does, with state of its own that all of its hooks share.
///
/// A hook changes its own node directly, and anything else by the [`Tick`]'s commands. For a single
/// hook, a closure is shorter: see [`Node::on_move`].
pub trait Behavior: Send + 'static {
    /// Runs once, before any of the others.
    fn on_start(&mut self, _node: &mut Node, _tick: &mut Tick) {}

    /// Runs every step, and sees the rest of the scene as it was before anything moved.
    fn on_move(&mut self, _node: &mut Node, tick: &mut Tick) {
        tick.decline();
    }

    /// Runs after the moves, once for each collider that the node's own overlaps and
    /// [watches](crate::Collider::watching).
    fn on_collision(&mut self, _node: &mut Node, _hit: &Hit, tick: &mut Tick) {
        tick.decline();
    }

    /// Runs at the end of every step, and sees where everything has moved to. A camera that follows
    /// a ship belongs here.
    fn on_late_update(&mut self, _node: &mut Node, tick: &mut Tick) {
        tick.decline();
    }

    /// Runs once the node has been removed, if the behaviour had started. The node has left its
    /// parent by then, so its transform is its last one in the world.
    fn on_stop(&mut self, _node: &mut Node, _tick: &mut Tick) {}
}

/// A node may have any number of behaviours and actions. They run in the order of their adding.
impl Node {
    /// Adds a behaviour.
    pub fn add_behavior(&mut self, behavior: impl Behavior) -> &mut Self {
        self.attach(behavior, Phase::Move.bit() | Phase::Collision.bit() | Phase::Late.bit())
    }

    /// Adds a behaviour that is only a [start hook](Behavior::on_start).
    pub fn on_start(
        &mut self,
        hook: impl FnMut(&mut Node, &mut Tick) + Send + 'static,
    ) -> &mut Self {
        self.attach(OnStart(hook), 0)
    }

    /// Adds a behaviour that is only a [move](Behavior::on_move).
    pub fn on_move(
        &mut self,
        hook: impl FnMut(&mut Node, &mut Tick) + Send + 'static,
    ) -> &mut Self {
        self.attach(OnMove(hook), 0)
    }

    /// Adds a behaviour that is only a [collision hook](Behavior::on_collision).
    pub fn on_collision(
        &mut self,
        hook: impl FnMut(&mut Node, &Hit, &mut Tick) + Send + 'static,
    ) -> &mut Self {
        self.attach(OnCollision(hook), Phase::Collision.bit())
    }

    /// Adds a behaviour that is only a [late update](Behavior::on_late_update).
    pub fn on_late_update(
        &mut self,
        hook: impl FnMut(&mut Node, &mut Tick) + Send + 'static,
    ) -> &mut Self {
        self.attach(OnLateUpdate(hook), Phase::Late.bit())
    }

    /// Adds a behaviour that is only a [stop hook](Behavior::on_stop).
    pub fn on_stop(
        &mut self,
        hook: impl FnMut(&mut Node, &mut Tick) + Send + 'static,
    ) -> &mut Self {
        self.attach(OnStop(hook), 0)
    }

    /// Starts an action, which runs among the moves until it is done.
    pub fn run(&mut self, action: Action) -> &mut Self {
        self.edit_list(ListEdit::Add(Attached::action(Running(action))))
    }

    /// Ends its actions where they are.
    pub fn stop_actions(&mut self) -> &mut Self {
        self.edit_list(ListEdit::StopActions)
    }

    /// Drops its behaviours and actions, without running their stop hooks.
    pub fn clear_behaviors(&mut self) -> &mut Self {
        self.edit_list(ListEdit::Clear)
    }

    fn attach(&mut self, behavior: impl Behavior, phases: u8) -> &mut Self {
        self.edit_list(ListEdit::Add(Attached::new(behavior, phases)))
    }

    fn edit_list(&mut self, edit: ListEdit) -> &mut Self {
        exclusive(self.list_edits.get_or_insert_default()).push(edit);
        self
    }
}

/// Makes a behaviour of a closure that is one hook.
macro_rules! single_hook {
    ($name:ident, $hook:ident $(, $hit:ident: $type:ty)?) => {
        struct $name<F>(F);

        impl<F: FnMut(&mut Node, $($type,)? &mut Tick) + Send + 'static> Behavior for $name<F> {
            fn $hook(&mut self, node: &mut Node, $($hit: $type,)? tick: &mut Tick) {
                (self.0)(node, $($hit,)? tick);
            }
        }
    };
}

single_hook!(OnStart, on_start);
single_hook!(OnMove, on_move);
single_hook!(OnCollision, on_collision, hit: &Hit);
single_hook!(OnLateUpdate, on_late_update);
single_hook!(OnStop, on_stop);

struct Running(Action);

impl Behavior for Running {
    fn on_move(&mut self, node: &mut Node, tick: &mut Tick) {
        if self.0.step(node, tick) {
            tick.finish();
        }
    }
}

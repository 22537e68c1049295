//! What a node does: behaviours, and the list of them that each node has.

use smallvec::SmallVec;

use super::Tick;
use crate::graph::own;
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
        self.add_role(behavior, Phase::Move.bit() | Phase::Collision.bit() | Phase::Late.bit())
    }

    /// Adds a behaviour that is only a [start hook](Behavior::on_start).
    pub fn on_start(
        &mut self,
        hook: impl FnMut(&mut Node, &mut Tick) + Send + 'static,
    ) -> &mut Self {
        self.add_role(OnStart(hook), 0)
    }

    /// Adds a behaviour that is only a [move](Behavior::on_move).
    pub fn on_move(
        &mut self,
        hook: impl FnMut(&mut Node, &mut Tick) + Send + 'static,
    ) -> &mut Self {
        self.add_role(OnMove(hook), 0)
    }

    /// Adds a behaviour that is only a [collision hook](Behavior::on_collision).
    pub fn on_collision(
        &mut self,
        hook: impl FnMut(&mut Node, &Hit, &mut Tick) + Send + 'static,
    ) -> &mut Self {
        self.add_role(OnCollision(hook), Phase::Collision.bit())
    }

    /// Adds a behaviour that is only a [late update](Behavior::on_late_update).
    pub fn on_late_update(
        &mut self,
        hook: impl FnMut(&mut Node, &mut Tick) + Send + 'static,
    ) -> &mut Self {
        self.add_role(OnLateUpdate(hook), Phase::Late.bit())
    }

    /// Adds a behaviour that is only a [stop hook](Behavior::on_stop).
    pub fn on_stop(
        &mut self,
        hook: impl FnMut(&mut Node, &mut Tick) + Send + 'static,
    ) -> &mut Self {
        self.add_role(OnStop(hook), 0)
    }

    /// Starts an action, which runs among the moves until it is done.
    pub fn run(&mut self, action: Action) -> &mut Self {
        self.order(Order::Add(Role { is_action: true, ..Role::new(Running(action), 0) }))
    }

    /// Ends its actions where they are.
    pub fn stop_actions(&mut self) -> &mut Self {
        self.order(Order::StopActions)
    }

    /// Drops its behaviours and actions, without running their stop hooks.
    pub fn clear_behaviors(&mut self) -> &mut Self {
        self.order(Order::Clear)
    }

    fn add_role(&mut self, behavior: impl Behavior, phases: u8) -> &mut Self {
        self.order(Order::Add(Role::new(behavior, phases)))
    }

    fn order(&mut self, order: Order) -> &mut Self {
        own(self.orders.get_or_insert_default()).push(order);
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Move,
    Collision,
    Late,
    Stop,
}

impl Phase {
    pub fn bit(self) -> u8 {
        1 << self as u8
    }

    /// The name of its tasks.
    pub fn name(self) -> &'static str {
        ["Move", "Collision", "LateUpdate", "Stop"][self as usize]
    }
}

/// A change to a node's behaviours.
pub(crate) enum Order {
    Add(Role),
    StopActions,
    Clear,
}

/// A behaviour on a node.
pub(crate) struct Role {
    behavior: Box<dyn Behavior>,
    /// The scene's count of steps when it started.
    start: u32,
    /// The phases that it takes part in. It leaves each whose hook turns out to be the default.
    phases: u8,
    has_started: bool,
    is_action: bool,
}

impl Role {
    fn new(behavior: impl Behavior, phases: u8) -> Self {
        // Any behaviour is started by its first move at the latest.
        let phases = phases | Phase::Move.bit();
        Self {
            behavior: Box::new(behavior),
            start: 0,
            phases,
            has_started: false,
            is_action: false,
        }
    }
}

/// The behaviours of one node.
#[derive(Default)]
pub(super) struct Script(SmallVec<[Role; 2]>);

impl Script {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The phases that any of them takes part in.
    #[inline]
    pub fn phases(&self) -> u8 {
        self.0.iter().fold(0, |phases, role| phases | role.phases)
    }

    /// Carries out the orders that `node` has gathered.
    #[inline]
    pub fn adopt(&mut self, node: &mut Node) {
        let Some(mut orders) = node.orders.take() else { return };
        for order in own(&mut orders).drain(..) {
            match order {
                Order::Add(role) => self.0.push(role),
                Order::StopActions => self.0.retain(|role| !role.is_action),
                Order::Clear => self.0.clear(),
            }
        }
    }

    /// Calls one hook of each behaviour that has it.
    #[inline]
    pub fn run(
        &mut self,
        node: &mut Node,
        tick: &mut Tick,
        hook: impl Fn(&mut dyn Behavior, &mut Node, &mut Tick),
    ) {
        let phase = tick.phase;
        self.0.retain(|role| {
            if role.phases & phase.bit() == 0 {
                return true;
            }
            if !std::mem::replace(&mut role.has_started, true) {
                role.start = tick.now;
                tick.begin_role(role.start);
                role.behavior.on_start(node, tick);
            } else {
                tick.begin_role(role.start);
            }
            hook(&mut *role.behavior, node, tick);

            if tick.has_declined {
                role.phases &= !phase.bit();
            }
            !tick.has_finished
        });
    }

    pub fn stop(&mut self, node: &mut Node, tick: &mut Tick) {
        for role in self.0.iter_mut().filter(|role| role.has_started) {
            tick.begin_role(role.start);
            role.behavior.on_stop(node, tick);
        }
    }
}

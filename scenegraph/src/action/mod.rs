//! Changes that take time, and ways to put them together.
//!
//! Time is counted in whole steps, so a long sequence gathers no error. An action that changes a
//! property *by* an amount adds each step's share, so it combines with whatever else moves the
//! node.

mod easing;

use std::fmt;

use cerium_rendering::glam::{Quat, Vec3};

use crate::step::steps_in;
use crate::{Node, STEP_SECONDS, Tick};
pub use easing::Easing;

/// A change to a node over time. [`Node::run`] starts it.
///
/// ```
/// # use cerium_scenegraph::*;
/// # use cerium_rendering::glam::Vec3;
/// # let mut scene = SceneGraph::new();
/// # let coin = scene.add_empty();
/// let hop = Action::move_by(Vec3::Y, 0.3).ease(Easing::Out);
/// let fall = Action::move_by(-Vec3::Y, 0.3).ease(Easing::In);
/// let vanish = Action::fade_to(0.0, 0.5).then(Action::remove());
/// scene[coin].run(hop.then(fall).repeat(3).then(vanish));
/// ```
#[must_use = "an action does nothing until a node runs it"]
pub struct Action(Kind);

type Call = Box<dyn FnMut(&mut Node, &mut Tick) + Send>;
type Change = Box<dyn FnMut(&mut Node, Progress) + Send>;

/// Each kind is ready to run again when it ends.
enum Kind {
    Tween {
        change: Change,
        easing: Easing,
        steps: u32,
        done: u32,
    },
    Call(Call),
    Sequence {
        actions: Vec<Action>,
        done: usize,
    },
    /// Each with whether it has ended.
    Together(Vec<(Action, bool)>),
    Repeat {
        action: Box<Action>,
        times: Option<u32>,
        done: u32,
    },
}

/// How much of a change had been made before a step, and has been after it.
#[derive(Clone, Copy)]
struct Progress {
    is_first: bool,
    before: f32,
    after: f32,
}

impl Action {
    /// Moves the node to `position`.
    pub fn move_to(position: Vec3, seconds: f32) -> Self {
        Self::towards(seconds, Node::position, move |node, from, at| {
            node.set_position(from.lerp(position, at));
        })
    }

    /// Moves the node by `offset`.
    pub fn move_by(offset: Vec3, seconds: f32) -> Self {
        Self::by(seconds, move |node, share| node.translate(offset * share))
    }

    /// Turns the node to `rotation`, the short way round.
    pub fn rotate_to(rotation: Quat, seconds: f32) -> Self {
        Self::towards(seconds, Node::rotation, move |node, from, at| {
            node.set_rotation(from.slerp(rotation, at).normalize());
        })
    }

    /// Turns the node about `axis`, by any number of radians.
    pub fn rotate_by(axis: Vec3, angle: f32, seconds: f32) -> Self {
        let turn = axis.normalize_or_zero() * angle;
        Self::by(seconds, move |node, share| node.rotate(Quat::from_scaled_axis(turn * share)))
    }

    /// Sizes the node to `scale`.
    pub fn scale_to(scale: Vec3, seconds: f32) -> Self {
        Self::towards(seconds, Node::scale, move |node, from, at| {
            node.set_scale(from.lerp(scale, at))
        })
    }

    /// Multiplies the size that the node has when this begins.
    pub fn scale_by(factor: Vec3, seconds: f32) -> Self {
        Self::towards(seconds, Node::scale, move |node, from, at| {
            node.set_scale(from.lerp(from * factor, at));
        })
    }

    /// Fades the node to `opacity`.
    pub fn fade_to(opacity: f32, seconds: f32) -> Self {
        Self::towards(
            seconds,
            |node| node.opacity,
            move |node, from, at| node.opacity = from * (1.0 - at) + opacity * at,
        )
    }

    /// Adds to the node's opacity.
    pub fn fade_by(change: f32, seconds: f32) -> Self {
        Self::by(seconds, move |node, share| node.opacity += change * share)
    }

    /// Calls `change` every step with its progress, which ends at 1.
    pub fn tween(seconds: f32, mut change: impl FnMut(&mut Node, f32) + Send + 'static) -> Self {
        Self::timed(seconds, move |node, progress| change(node, progress.after))
    }

    /// Lets time pass.
    pub fn wait(seconds: f32) -> Self {
        Self::timed(seconds, |_, _| {})
    }

    /// Calls `call`, and takes no time.
    pub fn call(call: impl FnMut(&mut Node, &mut Tick) + Send + 'static) -> Self {
        Self(Kind::Call(Box::new(call)))
    }

    /// Removes the node.
    pub fn remove() -> Self {
        Self::call(|_, tick| tick.remove_self())
    }

    /// Runs `actions` one after another.
    pub fn sequence(actions: impl IntoIterator<Item = Self>) -> Self {
        Self(Kind::Sequence { actions: actions.into_iter().collect(), done: 0 })
    }

    /// Runs `actions` at once, until the longest has ended.
    pub fn together(actions: impl IntoIterator<Item = Self>) -> Self {
        Self(Kind::Together(actions.into_iter().map(|action| (action, false)).collect()))
    }

    /// This, and then `next`.
    pub fn then(mut self, next: Self) -> Self {
        let Kind::Sequence { actions, .. } = &mut self.0 else {
            return Self::sequence([self, next]);
        };
        actions.push(next);
        self
    }

    /// This, so many times.
    pub fn repeat(self, times: u32) -> Self {
        Self(Kind::Repeat { action: Box::new(self), times: Some(times), done: 0 })
    }

    /// This, over and over. One that takes no time is run once a step.
    pub fn forever(self) -> Self {
        let action = if self.is_instant() { Self::wait(STEP_SECONDS).then(self) } else { self };
        Self(Kind::Repeat { action: Box::new(action), times: None, done: 0 })
    }

    /// Has each change in this action follow `easing`.
    pub fn ease(mut self, easing: Easing) -> Self {
        self.set_easing(easing);
        self
    }

    /// Plays one step, and returns whether the action has ended.
    pub(crate) fn step(&mut self, node: &mut Node, tick: &mut Tick) -> bool {
        self.advance(node, tick, &mut true)
    }

    /// Goes as far as it can with at most one step's time, which it takes from `has_time`.
    fn advance(&mut self, node: &mut Node, tick: &mut Tick, has_time: &mut bool) -> bool {
        match &mut self.0 {
            Kind::Tween { change, easing, steps, done } => {
                if *steps > 0 && !std::mem::take(has_time) {
                    return false;
                }
                let at = |step| easing.at(step as f32 / (*steps).max(1) as f32);
                change(
                    node,
                    Progress { is_first: *done == 0, before: at(*done), after: at(*done + 1) },
                );
                *done = (*done + 1) % (*steps).max(1);
                *done == 0
            }
            Kind::Call(call) => {
                call(node, tick);
                true
            }
            Kind::Sequence { actions, done } => {
                while let Some(action) = actions.get_mut(*done) {
                    if !action.advance(node, tick, has_time) {
                        return false;
                    }
                    *done += 1;
                }
                *done = 0;
                true
            }
            Kind::Together(actions) => {
                let had_time = *has_time;
                for (action, has_ended) in actions.iter_mut().filter(|(_, has_ended)| !has_ended) {
                    let mut own_time = had_time;
                    *has_ended = action.advance(node, tick, &mut own_time);
                    *has_time &= own_time;
                }
                let have_ended = actions.iter().all(|(_, has_ended)| *has_ended);
                actions.iter_mut().for_each(|(_, has_ended)| *has_ended &= !have_ended);
                have_ended
            }
            Kind::Repeat { action, times, done } => {
                while *times != Some(*done) {
                    if !action.advance(node, tick, has_time) {
                        return false;
                    }
                    *done = done.wrapping_add(1);
                }
                *done = 0;
                true
            }
        }
    }

    fn timed(seconds: f32, change: impl FnMut(&mut Node, Progress) + Send + 'static) -> Self {
        // However short a time is, it takes a step, so that it can be seen and repeated.
        let steps = steps_in(seconds).max(u32::from(seconds > 0.0));
        Self(Kind::Tween { change: Box::new(change), easing: Easing::Linear, steps, done: 0 })
    }

    fn by(seconds: f32, add: impl Fn(&mut Node, f32) + Send + 'static) -> Self {
        Self::timed(seconds, move |node, progress| add(node, progress.after - progress.before))
    }

    /// A change from whatever `get` finds when it begins.
    fn towards<T: Copy + Default + Send + 'static>(
        seconds: f32,
        get: fn(&Node) -> T,
        set: impl Fn(&mut Node, T, f32) + Send + 'static,
    ) -> Self {
        let mut from = T::default();
        Self::timed(seconds, move |node, progress| {
            if progress.is_first {
                from = get(node);
            }
            set(node, from, progress.after);
        })
    }

    fn is_instant(&self) -> bool {
        match &self.0 {
            Kind::Tween { steps, .. } => *steps == 0,
            Kind::Call(_) => true,
            Kind::Sequence { actions, .. } => actions.iter().all(Self::is_instant),
            Kind::Together(actions) => actions.iter().all(|(action, _)| action.is_instant()),
            Kind::Repeat { action, times, .. } => *times == Some(0) || action.is_instant(),
        }
    }

    fn set_easing(&mut self, to: Easing) {
        match &mut self.0 {
            Kind::Tween { easing, .. } => *easing = to,
            Kind::Call(_) => {}
            Kind::Sequence { actions, .. } => actions.iter_mut().for_each(|it| it.set_easing(to)),
            Kind::Together(actions) => actions.iter_mut().for_each(|(it, _)| it.set_easing(to)),
            Kind::Repeat { action, .. } => action.set_easing(to),
        }
    }
}

impl fmt::Debug for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Action").finish_non_exhaustive()
    }
}

//! Values that belong to the whole game, such as the score: one of each type.

use std::any::{Any, type_name};

use super::SceneGraph;

impl SceneGraph {
    /// Keeps `state`, in place of any earlier value of its type. Behaviours read it by
    /// [`Tick::state`](crate::Tick::state), and change it by [`Tick::update`](crate::Tick::update).
    pub fn set_state<T: Any + Send + Sync>(&mut self, state: T) {
        self.states.retain(|other| !other.is::<T>());
        self.states.push(Box::new(state));
    }

    /// The state of type `T`.
    ///
    /// # Panics
    /// If none has been [set](Self::set_state).
    #[track_caller]
    pub fn state<T: Any>(&self) -> &T {
        let Some(state) = self.states.iter().find_map(|it| it.downcast_ref()) else { unset::<T>() };
        state
    }

    /// The state of type `T`.
    ///
    /// # Panics
    /// If none has been [set](Self::set_state).
    #[track_caller]
    pub fn state_mut<T: Any>(&mut self) -> &mut T {
        let found = self.states.iter_mut().find_map(|state| state.downcast_mut());
        let Some(state) = found else { unset::<T>() };
        state
    }
}

#[track_caller]
fn unset<T>() -> ! {
    panic!("the scene has no state of type {}: call set_state first", type_name::<T>())
}

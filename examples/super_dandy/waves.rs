//! Groups of enemies.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::enemies::Enemy;
use crate::field::{CORNER, spread};

/// The second of the stage at which it comes, its enemy, its formation, and its middle's height.
pub struct Wave(pub f32, pub Enemy, pub Formation, pub f32);

/// Most hold the number of their enemies.
#[derive(Clone, Copy)]
pub enum Formation {
    Alone,
    /// One behind another.
    File(u32),
    /// One above another.
    Wall(u32),
    /// An arrowhead.
    Wedge(u32),
    /// Anywhere on the screen's height, one after another.
    Swarm(u32),
}

impl Wave {
    pub fn launch(&self, scene: &mut SceneGraph) -> Result<()> {
        use Formation::*;
        let &Self(_, enemy, formation, height) = self;
        let count = match formation {
            Alone => 1,
            File(count) | Wall(count) | Wedge(count) | Swarm(count) => count,
        };
        for (index, side) in spread(count).enumerate() {
            let (behind, above) = match formation {
                Alone | File(_) => (2.4 * index as f32, 0.0),
                Wall(_) => (0.0, 3.2 * side),
                Wedge(_) => (2.0 * side.abs(), 1.5 * side),
                Swarm(_) => (3.2 * index as f32, scene.random.range(-7.0..7.0)),
            };
            enemy.spawn(scene, Vec3::new(CORNER.x + 9.0 + behind, height + above, 0.0))?;
        }
        Ok(())
    }
}

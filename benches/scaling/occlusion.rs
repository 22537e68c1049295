//! Hidden things should be nearly free: ten cities behind a wall may cost as much as the wall
//! alone, plus half of one city in plain view.

use std::f32::consts::FRAC_PI_2;

use anyhow::{Result, ensure};
use cerium::glam::{Affine3A, Quat, Vec3, vec3};
use cerium::prelude::Camera;

use crate::common::model::{Model, Paint};
use crate::common::scene::Scene;
use crate::common::scenes::city::cities;
use crate::common::{shapes, timing};
use crate::report::{self, Goal};
use crate::{Options, load};

/// Enough for both frames, and all that the renderer keeps, to have been touched.
const FRAMES_BEFORE_CUT: usize = 4;

pub fn steady(options: &Options) -> Result<()> {
    measure("ten hidden cities", options, |scene| options.player()?.time(scene))
}

/// Each view in turn is cut to by a new renderer, which until then has looked straight down on
/// the city, where nothing is hidden. The figure is the median time of that one frame.
pub fn after_cut(options: &Options) -> Result<()> {
    let (down, above) = (Quat::from_rotation_x(-FRAC_PI_2), vec3(0.0, 40.0, -32.0));
    let pose = Affine3A::from_rotation_translation(down, above);
    measure("ten hidden cities, after a cut", options, |scene| {
        let overhead = Camera { pose, ..scene.views[0] };
        let first_frame = |view| {
            let mut player = options.player()?;
            player.play(FRAMES_BEFORE_CUT, |manager, _| {
                Ok(scene.graph.draw_list(manager, overhead)?)
            })?;
            timing::milliseconds(|| player.play(1, |manager, _| scene.draw_list(manager, view)))
        };
        let mut times = (0..scene.views.len()).map(first_frame).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        Ok(times[times.len() / 2])
    })
}

fn measure(case: &str, options: &Options, time: impl Fn(&Scene) -> Result<f64>) -> Result<()> {
    let (hidden, wall) = (load(walled(cities(10)))?, load(walled(cities(0)))?);
    let mut player = options.player()?;
    for view in 0..wall.views.len() {
        let alone = player.picture(&wall, view)?.to_vec();
        ensure!(player.picture(&hidden, view)? == alone, "the wall does not hide view {view}");
    }
    let (wall, city) = (time(&wall)?, time(&load(cities(1))?)?);
    let workings = format!("wall {wall:.2} ms + city {city:.2} ms / 2");
    report::print(case, time(&hidden)?, Goal::AtMost(wall + city / 2.0), " ms", &workings);
    Ok(())
}

/// Puts a textured wall between the cameras and the nearest buildings.
fn walled(mut model: Model) -> Model {
    let plaster = shapes::image(1024, |uv| {
        (vec3(0.8, 0.7, 0.6) * (0.7 + 0.3 * shapes::noise((uv * 200.0).extend(0.0))), 1.0)
    });
    let wall = shapes::block(vec3(0.0, 6.0, 2.0), Vec3::new(30.0, 12.0, 0.5));
    model.solid(&wall, Paint::textured(plaster));
    model
}

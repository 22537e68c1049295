//! How cost changes with ten times the work, or with twice the workers.

use anyhow::Result;
use cerium::glam::{Affine3A, Quat, Vec3, vec3};
use fastrand::Rng;

use crate::common::model::{Model, Paint, VIEWS};
use crate::common::options::{Machine, Size};
use crate::common::player::Player;
use crate::common::scene::Scene;
use crate::common::scenes::{RECIPES, objects};
use crate::common::{shapes, timing};
use crate::report::{Goal, print_ratio};
use crate::{Options, load, with_peak_megabytes};

const FOR_TEN_TIMES_THE_WORK: Goal = Goal::AtMost(13.0);
const FOR_TWO_WORKERS: Goal = Goal::AtLeast(1.85);

/// Memory is the peak over loading and drawing.
pub fn triangles(options: &Options) -> Result<()> {
    let cost = |triangles| {
        let saved = objects::boulder(triangles).save()?;
        with_peak_megabytes(|| options.player()?.time(&Scene::load(&saved.path())?))
    };
    let (large, small) = (cost(20_000_000)?, cost(2_000_000)?);
    print_ratio("20M / 2M triangles, time", [large.0, small.0], "ms", FOR_TEN_TIMES_THE_WORK);
    print_ratio("20M / 2M triangles, memory", [large.1, small.1], "MB", FOR_TEN_TIMES_THE_WORK);
    Ok(())
}

/// Moving the nodes is on the clock.
pub fn nodes(options: &Options) -> Result<()> {
    let step = Affine3A::from_rotation_y(0.01);
    let cost = |nodes| {
        let (mut scene, mut player) = (load(swarm(nodes))?, options.player()?);
        let cubes = scene.roots.split_off(scene.roots.len() - nodes);
        timing::per_frame(VIEWS, |frames| {
            player.play(frames, |manager, frame| {
                for &cube in &cubes {
                    let transform = &mut scene.graph[cube].transform;
                    *transform = step * *transform;
                }
                scene.draw_list(manager, frame)
            })
        })
    };
    let costs = [cost(100_000)?, cost(10_000)?];
    print_ratio("100,000 / 10,000 moving nodes", costs, "ms", FOR_TEN_TIMES_THE_WORK);
    Ok(())
}

pub fn workers(options: &Options) -> Result<()> {
    for recipe in RECIPES.iter().filter(|recipe| recipe.size == Size::FULL_HD) {
        let scene = load((recipe.build)())?;
        let cost = |workers| {
            Player::new(Machine { workers, ..options.machine }, options.size)?.time(&scene)
        };
        let case = format!("one worker / two, {}", recipe.name);
        print_ratio(&case, [cost(1)?, cost(2)?], "ms", FOR_TWO_WORKERS);
    }
    Ok(())
}

/// A cloud of small cubes, all in view however it turns. They are the model's last nodes.
fn swarm(cubes: usize) -> Model {
    let (mut model, mut rng) = (Model::sunlit(), Rng::with_seed(4));
    model.flight(1.0, |_| [vec3(0.0, 6.0, 30.0), Vec3::ZERO]);
    let material = model.material(Paint::plain(0.9, 0.6, 0.1));
    let cube = model.mesh(&shapes::block(Vec3::ZERO, Vec3::splat(0.06)), material);
    for _ in 0..cubes {
        let turn = Quat::from_scaled_axis(shapes::scatter(&mut rng));
        let place = vec3(10.0, 5.0, 10.0) * shapes::scatter(&mut rng);
        model.place(cube, Affine3A::from_rotation_translation(turn, place));
    }
    model
}

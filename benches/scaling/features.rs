//! What many lights, multisampling and a user's shader cost, under both shadings.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use cerium::rendering::{Antialiasing, DrawList, Material, Program};

use crate::common::options::Size;
use crate::common::scene::Scene;
use crate::common::scenes::{COURTYARD, RECIPES};
use crate::common::style::Style;
use crate::common::subject::{Source, Subject};
use crate::common::{lamps, timing};
use crate::report::{Goal, print_ratio};
use crate::{Options, shaders};

const FOR_256_LIGHTS: Goal = Goal::AtMost(3.0);
const FOR_MULTISAMPLING: Goal = Goal::AtMost(1.7);
const FOR_A_SHADER: Goal = Goal::AtMost(1.25);

/// Large triangles, and small ones.
const TWO_SCENES: [&str; 2] = [COURTYARD, "city"];

/// The one light is the first of the 256, and there is no sun.
pub fn lights(options: &Options) -> Result<()> {
    compare("256 lights / 1", FOR_256_LIGHTS, &TWO_SCENES, options, |mut scene, _| {
        let lamps = lamps::scatter(&scene.draw_lists()?[0], 256);
        let mut cost = |count| {
            scene.lights = Some(lamps.iter().copied().take(count).collect());
            options.player()?.time(&scene)
        };
        Ok([cost(256)?, cost(1)?])
    })
}

pub fn multisampling(options: &Options) -> Result<()> {
    let recipes = RECIPES.iter().filter(|recipe| recipe.size == Size::FULL_HD);
    let names: Vec<_> = recipes.map(|recipe| recipe.name).collect();
    compare("msaa4 / off", FOR_MULTISAMPLING, &names, options, |mut scene, _| {
        let mut cost = |antialiasing| {
            scene.look.antialiasing = antialiasing;
            options.player()?.time(&scene)
        };
        Ok([cost(Antialiasing::Msaa4)?, cost(Antialiasing::Off)?])
    })
}

/// Both sides draw lists made beforehand, whose materials have only a base colour.
pub fn shader(options: &Options) -> Result<()> {
    compare("shader / built-in", FOR_A_SHADER, &TWO_SCENES, options, |scene, style| {
        let cost = |program| {
            let (lists, mut player) = (repainted(scene.draw_lists()?, program), options.player()?);
            timing::per_frame(lists.len(), |frames| {
                player.play(frames, |_, frame| Ok(lists[frame % lists.len()].clone()))
            })
        };
        Ok([cost(Some(shaders::like(style)))?, cost(None)?])
    })
}

/// Prints the ratio of two `costs`, for each of the user's scenes or else each of the `usual`.
fn compare(
    case: &str,
    goal: Goal,
    usual: &[&str],
    options: &Options,
    costs: impl Fn(Scene, Style) -> Result<[f64; 2]>,
) -> Result<()> {
    let usual: Vec<_> = usual.iter().map(Into::into).collect();
    for scene in if options.scene.is_empty() { &usual } else { &options.scene } {
        let subject = Subject::new(Source::find(scene)?, Some(options.size), options.cameras)?;
        for style in [Style::Lambert, Style::Pbr] {
            let costs = costs(subject.load(style)?, style)?;
            print_ratio(&format!("{case}, {}, {style}", subject.name), costs, "ms", goal);
        }
    }
    Ok(())
}

/// Gives every lit material the finish that the shaders imitate, and this program.
fn repainted(lists: Vec<DrawList>, program: Option<Program>) -> Vec<DrawList> {
    let (old, mut parts) = (&lists[0].parts, (*lists[0].parts).clone());
    let mut materials = HashMap::new();
    for part in lists[0].objects().map(|object| object.part()).collect::<HashSet<_>>() {
        let Material { color, ref texture, alpha, two_sided, unlit, .. } = **old.material(part);
        let material = materials.entry(Arc::as_ptr(old.material(part))).or_insert_with(|| {
            let (texture, program) = (texture.clone(), program.clone().filter(|_| !unlit));
            let finish = shaders::finish();
            Arc::new(Material { color, texture, alpha, two_sided, unlit, program, ..finish })
        });
        parts.replace(part, old.mesh(part).clone(), material.clone());
    }
    let parts = Arc::new(parts);
    let repaint = |list: &DrawList| {
        let mut new = DrawList { parts: parts.clone(), chunks: Vec::new(), ..list.clone() };
        list.objects().for_each(|&object| new.push(object));
        new
    };
    lists.iter().map(repaint).collect()
}

//! What fills the middle of the screen: the title, banners, the pause, game over and the ending.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::field::{CORNER, sway};
use crate::hud::{self, GOLD, RED, WHITE};
use crate::scores::HighScores;
use crate::status::Status;
use crate::{effects, ids, models, scenery, ship};

const CONTROLS: &str = "Arrows fly   ·   Z or Circle fires   ·   V or Triangle keeps firing\n\
                        X or Cross: nova   ·   C or Square: shield   ·   Esc quits";
const DUSK: [u8; 4] = [20, 12, 44, 170];

pub fn title(scene: &mut SceneGraph) -> Result<()> {
    scenery::CITY.show(scene)?;
    models::spawn(scene, ids::LOGO, Vec3::new(-0.8, 14.0, 0.0))?
        .run(Action::move_by(Vec3::NEG_Y * 10.5, 1.2).ease(Easing::Bounce))
        .on_move(|logo, tick| logo.set_rotation(Quat::from_rotation_y(0.2 * sway(tick.age, 6.0))));
    parade(scene)?;
    table(scene);
    prompt(scene, "Press Enter or Start");
    write(scene, Text { anchor: Anchor::Bottom, ..on_panel(CONTROLS, 20.0, WHITE) }, -14.0);
    Ok(())
}

pub fn ending(scene: &mut SceneGraph) -> Result<()> {
    scenery::COAST.show(scene)?;
    parade(scene)?;
    let fireworks = scene.add_empty();
    scene[fireworks].on_move(|_, tick| {
        if tick.every(0.25) {
            let position =
                tick.random.direction().with_z(0.0) * CORNER * 1.2 + Vec3::new(0.0, 2.0, -6.0);
            tick.later(move |scene| effects::explode(scene, position, 1.7));
        }
    });
    let score = scene.state::<Status>().score;
    let story =
        format!("The Baron is beaten, and you are home in time for tea.\nYour score: {score}");
    headline(scene, "SIMPLY DANDY!", GOLD, &story)?;
    table(scene);
    prompt(scene, "The End");
    Ok(())
}

pub fn game_over(scene: &mut SceneGraph) -> Result<()> {
    dim(scene);
    headline(scene, "GAME OVER", RED, "Tab or Select gives up")?;
    table(scene);
    prompt(scene, "Enter or Start tries this stage again");
    Ok(())
}

/// Returns the node to remove when the game goes on.
pub fn pause(scene: &mut SceneGraph) -> Result<NodeId> {
    let (curtain, words) = (dim(scene), headline(scene, "PAUSED", WHITE, CONTROLS)?);
    scene.add_child(curtain, words)?;
    Ok(curtain)
}

/// A headline that comes and goes.
pub fn banner(scene: &mut SceneGraph, title: &str, color: [u8; 4], below: &str) -> Result<()> {
    let banner = headline(scene, title, color, below)?;
    scene[banner].opacity = 0.0;
    scene[banner].run(Action::sequence([
        Action::fade_to(1.0, 0.3),
        Action::wait(2.0),
        Action::fade_to(0.0, 0.5),
        Action::remove(),
    ]));
    Ok(())
}

fn headline(scene: &mut SceneGraph, title: &str, color: [u8; 4], below: &str) -> Result<NodeId> {
    let title = write(scene, hud::text(title, 84.0, color, Anchor::Center), -170.0);
    let below = write(scene, on_panel(below, 28.0, WHITE), 100.0);
    scene.add_child(title, below)?;
    Ok(title)
}

fn table(scene: &mut SceneGraph) {
    let table = write(scene, on_panel("", 24.0, WHITE), 105.0);
    scene[table].on_start(|table, tick| table.set_text(tick.state::<HighScores>().to_string()));
}

fn prompt(scene: &mut SceneGraph, words: &str) {
    let prompt = write(scene, on_panel(words, 32.0, GOLD), 245.0);
    scene[prompt].run(Action::fade_to(0.65, 0.6).then(Action::fade_to(1.0, 0.6)).forever());
}

fn on_panel(words: &str, size: f32, color: [u8; 4]) -> Text {
    Text { panel: Some(DUSK), ..hud::text(words, size, color, Anchor::Center) }
}

fn write(scene: &mut SceneGraph, text: Text, y: f32) -> NodeId {
    let node = scene.add_text(text);
    scene[node].place(Vec3::new(0.0, y, 1.0));
    node
}

fn dim(scene: &mut SceneGraph) -> NodeId {
    let curtain = scene.add_sprite(Sprite::curtain(DUSK));
    scene[curtain].place(Vec3::NEG_Z);
    curtain
}

/// The ship, close up and showing off.
fn parade(scene: &mut SceneGraph) -> Result<()> {
    let place = |time| Vec3::new(-4.6, 0.2 + 0.3 * sway(time, 4.0), 16.0);
    let ship = ship::spawn(scene, place(0.0))?;
    scene[ship].on_move(move |ship, tick| {
        ship.set_position(place(tick.age));
        ship.set_rotation(
            Quat::from_rotation_y(-0.3) * ship::attitude(0.3 * sway(tick.age + 1.0, 4.0)),
        );
    });
    Ok(())
}

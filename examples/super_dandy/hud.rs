//! The figures around the edge of the screen. Each is a node that keeps itself up to date.
//!
//! Places and sizes are in 720ths of the screen's height, whatever its pixels.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::bosses::Boss;
use crate::foes::Foe;
use crate::status::Status;

pub const WHITE: [u8; 4] = [255, 246, 232, 255];
pub const GOLD: [u8; 4] = [255, 200, 70, 255];
pub const RED: [u8; 4] = [255, 70, 90, 255];
const GLASS: [u8; 4] = [255, 255, 255, 90];
const INK: [u8; 4] = [24, 16, 48, 220];

/// Text in the game's style.
pub fn text(string: impl Into<String>, size: f32, color: [u8; 4], anchor: Anchor) -> Text {
    Text { size, color, anchor, shadow: Some(INK), ..Text::new(string) }
}

pub fn show(scene: &mut SceneGraph) {
    readout(scene, Anchor::TopLeft, [24.0, 12.0], |it| {
        format!("{:07}  ×{}", it.score, it.multiplier())
    });
    readout(scene, Anchor::TopRight, [-24.0, 12.0], |it| format!("LIVES {}", it.lives));
    readout(scene, Anchor::BottomLeft, [24.0, -12.0], |it| {
        let auto = if it.auto_fire { "  auto" } else { "" };
        format!("{:?} {}{auto}", it.weapon, "I".repeat(it.power as usize)).to_uppercase()
    });
    readout(scene, Anchor::BottomRight, [-24.0, -12.0], |it| {
        format!("NOVA {}   SHIELD {}", it.novas, it.shields)
    });
}

fn readout(scene: &mut SceneGraph, anchor: Anchor, [x, y]: [f32; 2], words: fn(&Status) -> String) {
    let label = scene.add_text(text("", 30.0, WHITE, anchor));
    scene[label]
        .place(Vec3::new(x, y, 0.0))
        .on_late_update(move |label, tick| label.set_text(words(tick.state())));
}

/// The boss's name and health, until its `body` is gone.
pub fn show_boss(scene: &mut SceneGraph, boss: &'static Boss, body: NodeId) -> Result<()> {
    let bar = |size, color| Sprite { anchor: Anchor::Top, ..Sprite::rectangle(size, color) };
    let name = scene.add_text(text(boss.name, 22.0, GOLD, Anchor::Top));
    let frame = scene.add_sprite(bar(Vec2::new(486.0, 18.0), GLASS));
    let health = scene.add_sprite(bar(Vec2::new(480.0, 12.0), RED));
    scene.add_child(name, frame)?;
    scene.add_child(name, health)?;
    scene[name].place(Vec3::Y * 8.0);
    scene[frame].place(Vec3::Y * 30.0);
    scene[health].place(Vec3::new(0.0, 33.0, 1.0)).on_late_update(move |bar, tick| {
        match tick.scene.get(body).ok().and_then(Node::data::<Foe>) {
            Some(foe) => bar.set_scale(Vec3::ONE.with_x(foe.health as f32 / boss.health as f32)),
            None => tick.remove(name),
        }
    });
    Ok(())
}

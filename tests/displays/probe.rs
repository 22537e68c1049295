//! A game for testing the displays with. Its picture depends only on which buttons have been
//! pushed, never on when, and it can be made to end in each of the ways that a game can.

use cerium::prelude::*;

struct Probe {
    scene: SceneGraph,
    earth: NodeId,
}

impl Game for Probe {
    fn scene(&mut self) -> &mut SceneGraph {
        &mut self.scene
    }

    fn update(&mut self, input: &Input) -> cerium::Result<()> {
        let earth = &mut self.scene[self.earth];
        for button in Button::ALL.into_iter().filter(|&button| input.pushed(button)) {
            match button {
                Button::Right => earth.translate(Vec3::X),
                Button::MouseLeft => earth.translate(Vec3::Y),
                Button::Cross => panic!("the probe was told to panic"),
                Button::Square => loop {
                    std::thread::park();
                },
                Button::Triangle => std::process::exit(3),
                Button::L1 => std::process::abort(),
                _ => {}
            }
        }
        Ok(())
    }
}

fn main() -> cerium::Result<()> {
    let mut scene = SceneGraph::new();
    scene.set_background(Background::Gradient { top: [200, 40, 10], bottom: [10, 60, 220] });
    let earth = scene.spawn(&Library::load("models/universe.xml")?, "Earth")?;
    cerium::run(Probe { scene, earth })
}

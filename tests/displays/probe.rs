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
                Button::R1 => drop(std::hint::black_box(vec![0_u8; 1 << 60])),
                _ => {}
            }
        }
        Ok(())
    }
}

fn main() -> cerium::Result<()> {
    let mut scene = SceneGraph::new();
    // A plain background and a small Earth, because an emulated processor shades slowly.
    scene.set_background(Background::Color([200, 90, 20]));
    let camera = scene.add_camera(Projection::Perspective { y_fov: 1.0, near: 1.0, far: 20.0 });
    scene[camera].place(Vec3::Z * 8.0);
    let earth = scene.spawn(&Library::load("models/universe.xml")?, "Earth")?;
    cerium::run(Probe { scene, earth })
}

//! The game as the autopilot plays it.

use std::rc::Rc;

use cerium::options::Machine;
use cerium::prelude::*;
use cerium::scenegraph::View;

use super::{Rig, one_worker};
use crate::director::Phase;
use crate::models::MODELS;
use crate::stages::STAGES;

const MINUTE: u32 = 3600;

/// A game, of which one frame in every two seconds is drawn.
struct Sampled {
    rig: Rig,
    renderer: Renderer,
    hash: u64,
}

impl Sampled {
    fn new(autoplay: bool, config: Config) -> Self {
        let rig = Rig::new(autoplay, config);
        let renderer = Renderer::new(Rc::clone(&rig.manager), Default::default()).unwrap();
        Self { rig, renderer, hash: 0 }
    }

    fn step(&mut self, held: &[Button]) {
        self.rig.step(held);
        let Rig { game, manager } = &mut self.rig;
        if game.scene.steps().is_multiple_of(120) {
            let list = game.scene.snapshot(manager, &View { fraction: 0.5, ..View::new(160, 90) });
            let mut frame = Frame::new(160, 90).unwrap();
            self.renderer.draw(&list.unwrap(), &mut frame).unwrap();
            self.hash = hash(self.hash, &frame);
        }
    }
}

fn hash(earlier: u64, frame: &Frame) -> u64 {
    let mix = |hash: u64, &byte| hash.wrapping_mul(1_000_003).wrapping_add(u64::from(byte));
    frame.pixels().iter().fold(earlier, mix)
}

#[test]
fn the_autopilot_reaches_the_ending_and_its_buttons_replay_to_the_same_frames() {
    let mut run = Sampled::new(true, one_worker());
    let (mut bosses, mut most_nodes, mut steps) = (Vec::new(), 0, Vec::new());
    for _ in 0..8 * MINUTE {
        run.step(&[]);
        let input = run.rig.scene().input;
        steps.push(Vec::from_iter(Button::ALL.into_iter().filter(|&it| input.held(it))));
        most_nodes = most_nodes.max(run.rig.scene().node_count());
        match run.rig.phase() {
            Phase::Boss(body) if !bosses.contains(&body) => bosses.push(body),
            Phase::Title | Phase::GameOver | Phase::Ending => break,
            _ => {}
        }
    }
    assert_eq!((run.rig.phase(), bosses.len()), (Phase::Ending, STAGES.len()));
    assert!(most_nodes < 600, "{most_nodes} nodes at once: something is never removed");
    // The same on every machine. A change to the game or to the renderer's bytes changes it.
    let played = (run.rig.status().score, run.hash);
    assert_eq!(played, (601_550, 4406309536056968999));

    for (workers, memory) in [(2, MemoryModel::Cell), (6, MemoryModel::Direct)] {
        let mut replay = Sampled::new(false, Config { workers, memory });
        steps.iter().for_each(|held| replay.step(held));
        assert_eq!((replay.rig.status().score, replay.hash), played, "{workers}, {memory:?}");
    }
}

/// To stay quick, it steps through the first waves without drawing, and replays a second of battle.
#[test]
fn a_replay_is_the_same_for_any_workers_and_memory() {
    let folder = tempfile::tempdir().unwrap();
    let file = Some(folder.path().join("replay"));
    let play = |workers, memory, options: GameOptions| {
        let mut rig = Rig::new(true, Config { workers, memory });
        rig.hold(&[], 1080);
        let score = rig.status().score;
        rig.game.autopilot.take_if(|_| options.replay.is_some());
        let machine = Machine { memory, ..Machine::default() };
        let options = GameOptions { workers: Some(workers), machine, ..options };
        let outcome = cerium::play(&mut rig.game, &options).unwrap();
        assert!(rig.status().score > score, "nothing was shot");
        (rig.status().score, hash(0, &outcome.last_frame))
    };

    let small = GameOptions { size: Some("160x90".parse().unwrap()), ..GameOptions::headless() };
    let record = GameOptions { record: file.clone(), frames: Some(60), ..small.clone() };
    let recorded = play(1, MemoryModel::Direct, record);
    // The same on every machine. A change to the game or to the renderer's bytes changes it.
    assert_eq!(recorded, (4950, 12860192875793855367));
    for workers in [1, 2, 6] {
        for memory in [MemoryModel::Direct, MemoryModel::Cell] {
            let replay = GameOptions { replay: file.clone(), ..small.clone() };
            assert_eq!(play(workers, memory, replay), recorded, "{workers} workers, {memory:?}");
        }
    }
}

#[test]
fn the_models_are_small_and_their_ids_are_current() {
    assert!(include_bytes!("../models.xml").len() < 3_000_000);
    assert_eq!(MODELS.warnings(), [""; 0]);
    assert_eq!(include_str!("../ids.rs"), cerium::scenegraph::ids_module([&*MODELS]));
}

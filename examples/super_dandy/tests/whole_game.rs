//! The game as the autopilot plays it.

use cerium::options::Machine;
use cerium::prelude::*;

use super::{Rig, one_worker};
use crate::director::Phase;
use crate::models::MODELS;
use crate::stages::STAGES;

const MINUTE: u32 = 3600;

#[test]
fn the_autopilot_beats_every_boss_and_reaches_the_ending() {
    let mut rig = Rig::new(true, one_worker());
    let (mut bosses, mut most_nodes) = (Vec::new(), 0);
    for _ in 0..8 * MINUTE {
        rig.step(&[]);
        most_nodes = most_nodes.max(rig.scene().node_count());
        match rig.phase() {
            Phase::Boss(body) if !bosses.contains(&body) => bosses.push(body),
            Phase::Title | Phase::GameOver | Phase::Ending => break,
            _ => {}
        }
    }
    assert_eq!((rig.phase(), bosses.len()), (Phase::Ending, STAGES.len()));
    assert!(most_nodes < 600, "{most_nodes} nodes at once: something is never removed");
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
        let hash = |hash: u64, &byte| hash.wrapping_mul(1_000_003).wrapping_add(u64::from(byte));
        (rig.status().score, outcome.last_frame.pixels().iter().fold(0, hash))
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

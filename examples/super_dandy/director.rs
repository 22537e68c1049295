//! The course of a game, from the title to the ending. It runs at the start of every step.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::hud::{self, GOLD, RED};
use crate::scores::{Entry, HighScores};
use crate::stages::STAGES;
use crate::status::Status;
use crate::{screens, ship};

/// From a stage's last wave to the warning of its boss.
const LULL_SECONDS: f32 = 7.0;
const WARNING_SECONDS: f32 = 2.5;
/// Time to gather what a boss has dropped.
const VICTORY_SECONDS: f32 = 5.0;
const STAGE_BONUS: u32 = 5000;

/// How far the game has got. It is kept as the scene's state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Title,
    Waves { launched: usize },
    Warning,
    Boss(NodeId),
    Victory,
    GameOver,
    Ending,
}

/// A new game, at its title screen.
pub fn new_game(scores: HighScores) -> Result<SceneGraph> {
    let mut scene = SceneGraph::new();
    scene.min_aspect_ratio = 16.0 / 9.0;
    let mut director = Director { stage: 0, phase_began: 0.0, pause_screen: None };
    scene.set_state(scores);
    scene.set_state(Status::default());
    director.enter(&mut scene, Phase::Title)?;
    scene.on_step(move |scene| director.step(scene));
    Ok(scene)
}

struct Director {
    stage: usize,
    phase_began: f32,
    pause_screen: Option<NodeId>,
}

impl Director {
    fn step(&mut self, scene: &mut SceneGraph) -> Result<()> {
        let (stage, time) = (&STAGES[self.stage], scene.time() - self.phase_began);
        let [start, select] = [Button::Start, Button::Select].map(|it| scene.input.pushed(it));
        let is_last_stage = self.stage + 1 == STAGES.len();
        match *scene.state() {
            Phase::Title if start => self.start_afresh(scene, 0),
            Phase::GameOver if start => self.start_afresh(scene, self.stage),
            Phase::GameOver | Phase::Ending if start || select => self.enter(scene, Phase::Title),
            Phase::Title | Phase::GameOver | Phase::Ending => Ok(()),

            _ if scene.state::<Status>().lives == 0 => self.enter(scene, Phase::GameOver),
            _ if start => self.toggle_pause(scene),
            _ if scene.paused => Ok(()),

            Phase::Waves { launched } => match stage.waves.get(launched) {
                Some(wave) if time >= wave.0 => {
                    scene.set_state(Phase::Waves { launched: launched + 1 });
                    wave.launch(scene)
                }
                None if time >= stage.waves[launched - 1].0 + LULL_SECONDS => {
                    self.enter(scene, Phase::Warning)
                }
                _ => Ok(()),
            },
            Phase::Warning if time >= WARNING_SECONDS => {
                let body = stage.boss.summon(scene)?;
                self.enter(scene, Phase::Boss(body))
            }
            Phase::Boss(body) if !scene.contains(body) => self.enter(scene, Phase::Victory),
            Phase::Victory if time >= VICTORY_SECONDS && is_last_stage => {
                self.enter(scene, Phase::Ending)
            }
            Phase::Victory if time >= VICTORY_SECONDS => self.start_stage(scene, self.stage + 1),
            Phase::Warning | Phase::Boss(_) | Phase::Victory => Ok(()),
        }
    }

    fn start_afresh(&mut self, scene: &mut SceneGraph, stage: usize) -> Result<()> {
        scene.set_state(Status::default());
        self.start_stage(scene, stage)
    }

    fn start_stage(&mut self, scene: &mut SceneGraph, stage: usize) -> Result<()> {
        self.stage = stage;
        self.enter(scene, Phase::Waves { launched: 0 })
    }

    fn enter(&mut self, scene: &mut SceneGraph, phase: Phase) -> Result<()> {
        scene.set_state(phase);
        self.phase_began = scene.time();
        let (stage, number) = (&STAGES[self.stage], self.stage + 1);
        let score = scene.state::<Status>().score;
        match phase {
            Phase::Title => screens::title(scene),
            Phase::Waves { .. } => {
                stage.scenery.show(scene)?;
                ship::launch(scene)?;
                hud::show(scene);
                screens::banner(scene, &format!("STAGE {number}"), GOLD, stage.name)
            }
            Phase::Warning => screens::banner(scene, "WARNING", RED, stage.boss.name),
            Phase::Boss(body) => hud::show_boss(scene, &stage.boss, body),
            Phase::Victory => {
                let status = scene.state_mut::<Status>();
                let bonus = STAGE_BONUS * status.lives;
                status.score += bonus;
                status.lives += 1;
                screens::banner(scene, "STAGE CLEAR", GOLD, &format!("{bonus} points and a life"))
            }
            Phase::GameOver => {
                scene.state_mut::<HighScores>().record(Entry { score, stages_cleared: self.stage });
                screens::game_over(scene)
            }
            Phase::Ending => {
                scene.state_mut::<HighScores>().record(Entry { score, stages_cleared: number });
                screens::ending(scene)
            }
        }
    }

    fn toggle_pause(&mut self, scene: &mut SceneGraph) -> Result<()> {
        match self.pause_screen.take() {
            Some(screen) => scene.remove(screen),
            None => self.pause_screen = Some(screens::pause(scene)?),
        }
        scene.paused = self.pause_screen.is_some();
        Ok(())
    }
}

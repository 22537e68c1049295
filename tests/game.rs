//! The game loop with no display: steps, replays, autopilots and the files that a run writes.

use std::fs;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use cerium::game::{Benchmark, Outcome};
use cerium::options::Machine;
use cerium::prelude::*;
use tempfile::tempdir;

/// The pad moves the Earth, and the game notes every input.
struct Walker {
    scene: SceneGraph,
    earth: NodeId,
    autopilot: Option<fastrand::Rng>,
    inputs: Vec<Input>,
}

impl Walker {
    fn new(autopilot: Option<u64>) -> Self {
        let mut scene = SceneGraph::new();
        let earth = scene.spawn(&Library::load("models/universe.xml").unwrap(), "Earth").unwrap();
        scene[earth]
            .on_move(|earth, tick| earth.translate(tick.input.direction().extend(0.0) / 16.0));
        Self {
            scene,
            earth,
            autopilot: autopilot.map(fastrand::Rng::with_seed),
            inputs: Vec::new(),
        }
    }

    fn play(&mut self, options: GameOptions) -> Outcome {
        cerium::play(self, &options).unwrap()
    }
}

impl Game for Walker {
    fn scene(&mut self) -> &mut SceneGraph {
        &mut self.scene
    }

    fn steer(&mut self, input: &mut Input) {
        if let Some(random) = &mut self.autopilot {
            input.held.set(Button::Circle, random.bool());
            input.left_stick = Vec2::new(random.f32(), random.f32()) - 0.3;
        }
    }

    fn update(&mut self, input: &Input) -> cerium::Result<()> {
        self.inputs.push(*input);
        Ok(())
    }
}

fn small(frames: impl Into<Option<u64>>) -> GameOptions {
    GameOptions { size: "96x64".parse().ok(), frames: frames.into(), ..GameOptions::headless() }
}

#[test]
fn a_written_replay_holds_pushes_and_releases_and_ends_the_game() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("steps");
    fs::write(&path, "cerium replay 1\nsize 40x30\n2\n3 right\n1\nend\n").unwrap();
    let mut game = Walker::new(None);
    let outcome = game.play(GameOptions { replay: Some(path), ..GameOptions::headless() });

    assert_eq!(
        (outcome.steps, outcome.frame_times.count(), outcome.last_frame.width()),
        (6, 6, 40)
    );
    assert_eq!(game.scene[game.earth].position(), Vec3::X * 3.0 / 16.0);
    let steps = |is: fn(&Input, Button) -> bool| -> Vec<usize> {
        (0..6).filter(|&step| is(&game.inputs[step], Button::Right)).collect()
    };
    assert_eq!(
        [Input::held, Input::pushed, Input::released].map(steps),
        [&[2, 3, 4][..], &[2], &[5]]
    );
}

#[test]
fn a_recording_replays_exactly_on_any_machine() {
    let folder = tempdir().unwrap();
    let path = Some(folder.path().join("run"));
    let mut original = Walker::new(Some(1));
    let recorded = original.play(GameOptions { record: path.clone(), ..small(20) }).last_frame;
    assert_ne!(recorded.pixels(), Walker::new(None).play(small(20)).last_frame.pixels());

    for (workers, memory) in
        [(1, MemoryModel::Direct), (6, MemoryModel::Direct), (2, MemoryModel::Cell)]
    {
        let (workers, machine) = (Some(workers), Machine { memory, ..Machine::default() });
        let mut again = Walker::new(Some(2));
        let options =
            GameOptions { replay: path.clone(), workers, machine, ..GameOptions::headless() };
        assert_eq!(again.play(options).last_frame.pixels(), recorded.pixels());
        assert_eq!(again.inputs, original.inputs);
    }
}

#[test]
fn a_run_that_panics_leaves_its_recording() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("run");
    let mut game = Walker::new(None);
    game.scene.on_step(|scene| if scene.steps() == 3 { panic!("on purpose") } else { Ok(()) });
    let options = GameOptions { record: Some(path.clone()), ..small(None) };
    assert!(catch_unwind(AssertUnwindSafe(|| game.play(options))).is_err());
    assert_eq!(fs::read_to_string(path).unwrap(), "cerium replay 1\nsize 96x64\n4\nend\n");
}

#[test]
fn a_game_can_quit_and_leaves_its_screenshot_and_trace() {
    let folder = tempdir().unwrap();
    let [screenshot, trace] = ["last.png", "trace.json"].map(|name| folder.path().join(name));
    let mut game = Walker::new(None);
    game.scene[game.earth].run(Action::wait(0.1).then(Action::call(|_, tick| tick.quit())));
    let outcome = game.play(GameOptions {
        screenshot: Some(screenshot.clone()),
        trace: Some(trace.clone()),
        ..small(1000)
    });

    assert!((6..=7).contains(&outcome.steps));
    assert_eq!(*image::open(screenshot).unwrap().into_rgba8(), *outcome.last_frame.pixels());

    assert!(fs::read_to_string(trace).unwrap().contains("DrawSpan"));
}

#[test]
fn bad_files_are_refused_before_the_first_step() {
    let path = |path: &str| Some(path.into());
    for (options, message) in [
        (GameOptions { screenshot: path("last.jpg"), ..small(1) }, "must end in .png"),
        (
            GameOptions { record: path("nowhere/run"), ..small(1) },
            "nowhere/run: its folder does not",
        ),
        (GameOptions { trace: path("src"), ..small(1) }, "src: it is not an ordinary file"),
        (GameOptions { replay: path("Cargo.toml"), ..small(1) }, "Cargo.toml: a replay is"),
        (
            GameOptions { replay: path("Cargo.toml"), record: path("./Cargo.toml"), ..small(1) },
            "--replay and --record both name ./Cargo.toml",
        ),
        (
            GameOptions { record: path("nowhere/run"), trace: path("./nowhere/run"), ..small(1) },
            "--record and --trace both name",
        ),
    ] {
        let mut game = Walker::new(None);
        let error = cerium::play(&mut game, &options).unwrap_err().to_string();
        assert!(error.contains(message) && game.inputs.is_empty(), "{error}");
    }
}

#[test]
fn the_statistics_cover_a_corner_of_the_picture() {
    let frame = |stats| {
        let options = GameOptions { stats, size: "640x360".parse().ok(), ..small(2) };
        Walker::new(None).play(options).last_frame
    };
    let (plain, covered) = (frame(false), frame(true));
    let half = plain.pixels().len() / 2;
    assert_eq!(plain.pixels()[..half], covered.pixels()[..half]);
    assert_ne!(plain.pixels()[half..], covered.pixels()[half..]);
}

#[test]
fn a_trace_does_not_grow_with_the_run() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("trace.json");
    let moves = |frames| {
        Walker::new(None).play(GameOptions { trace: Some(path.clone()), ..small(frames) });
        let trace: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["name"] == "Move").count()
    };
    assert_eq!([7, 240, 500].map(moves), [7, 240, 240]);
}

#[test]
fn a_benchmark_has_a_row_for_each_count_and_needs_an_end() {
    let benchmark = Benchmark { bench: vec![1, 2], predict: vec![6] };
    let run =
        |frames, out: &mut dyn Write| benchmark.run(&small(frames), || Ok(Walker::new(None)), out);
    let mut table = Vec::new();
    run(Some(5), &mut table).unwrap();
    let table = String::from_utf8(table).unwrap();
    let first_words = table.lines().filter_map(|row| row.split_whitespace().next());
    assert!(first_words.eq(["workers", "1", "2", "Prediction", "workers", "6"]), "{table}");
    assert!(run(None, &mut io::sink()).is_err());

    let (_, mut closed_pipe) = io::pipe().unwrap();
    let error = run(Some(1), &mut closed_pipe).unwrap_err().to_string();
    assert!(error.starts_with("cannot write the results"), "{error}");
}

//! The high-score file.

use std::fs;

use cerium::prelude::*;
use clap::Parser;

use crate::scores::{Entry, HighScores};
use crate::{Args, SuperDandy};

fn entry(score: u32) -> Entry {
    Entry { score, stages_cleared: 3 }
}

#[test]
fn the_best_five_are_kept_even_from_two_games_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/scores.json");
    let mut games = [(); 2].map(|()| HighScores::open(path.clone()));
    for (turn, score) in [30, 10, 60, 20, 50, 40].into_iter().enumerate() {
        games[turn % 2].record(entry(score));
    }
    let rows = [60, 50, 40, 30, 20].map(|score| format!("00000{score}   The End\n"));
    assert_eq!(HighScores::open(path).to_string(), format!("HIGH SCORES\n{}", rows.concat()));
}

/// A second name for the file would show any write to it, and so any moment at which a crash could
/// leave it half-written.
#[test]
fn the_old_file_is_replaced_and_never_written_to() {
    let folder = tempfile::tempdir().unwrap();
    let [path, witness] = ["scores.json", "witness"].map(|name| folder.path().join(name));
    let mut scores = HighScores::open(path.clone());
    scores.record(entry(1));
    let old = fs::read(&path).unwrap();
    fs::hard_link(&path, &witness).unwrap();
    scores.record(entry(2));
    assert_eq!(fs::read(witness).unwrap(), old);
    assert_ne!(fs::read(path).unwrap(), old);
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.json");
    for (contents, cause) in
        [(r#"{"version": 2, "table": {}}"#, "of version 2"), (r#"{"version": 1, "sco"#, "damaged")]
    {
        fs::write(&path, contents).unwrap();
        let mut scores = HighScores::open(path.clone());
        scores.record(entry(7));
        let shown = scores.to_string();
        assert!(["0000007", "scores.json", cause].iter().all(|it| shown.contains(it)), "{shown}");
        assert_eq!(fs::read_to_string(&path).unwrap(), contents);
    }
}

#[test]
fn only_a_persons_play_has_a_file() {
    let file = |line: &str| Args::parse_from(line.split(' ')).scores_file();
    assert!(file("game").unwrap().ends_with("super-dandy/scores.json"));
    for line in ["game --autoplay", "game --replay run", "game --bench 1"] {
        assert_eq!(file(line), None, "{line}");
    }
}

#[test]
fn a_list_that_cannot_be_saved_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let mut scores = HighScores::open(folder.path().join("gone/scores.json"));
    fs::write(folder.path().join("gone"), "a file where the folder should be").unwrap();
    scores.record(entry(7));
    let shown = scores.to_string();
    assert!(shown.contains("0000007") && shown.contains("Not saved in"), "{shown}");
}

#[test]
fn a_replay_shows_the_list_of_the_run_that_was_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let file = Some(folder.path().join("replay"));
    let title = |scores, options| {
        let options = GameOptions { size: "320x180".parse().ok(), frames: Some(2), ..options };
        let outcome = cerium::play(&mut SuperDandy::new(scores, false).unwrap(), &options);
        outcome.unwrap().last_frame.pixels().to_vec()
    };
    let (mut scores, empty, plain) =
        (HighScores::default(), HighScores::default, GameOptions::headless);
    scores.record(entry(7));
    let recorded = title(scores, GameOptions { record: file.clone(), ..plain() });
    assert!(title(empty(), GameOptions { replay: file, ..plain() }) == recorded);
    assert!(title(empty(), plain()) != recorded);
}

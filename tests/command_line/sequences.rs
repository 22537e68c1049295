//! Turntables and animations.

use std::io::Cursor;
use std::time::Duration;

use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, Frame};

use crate::models::{BLUE, FLAT, RED, sliding_square};
use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.gltf", sliding_square().to_string());
    sandbox
}

/// The first red column of each frame of 8 by 2 raw pixels.
fn left_edges(raw: &[u8]) -> Vec<usize> {
    let edge = |frame: &[[u8; 4]]| frame.iter().position(|pixel| pixel[..3] == RED).unwrap() % 8;
    raw.as_chunks().0.chunks(8 * 2).map(edge).collect()
}

#[test]
fn time_poses_the_chosen_animation() {
    let sandbox = sandbox();
    let picture = |time| sandbox.render(&format!("a.gltf --size 2x2 --camera 0 {FLAT} {time}"));
    assert_eq!(picture("--time 1"), [RED, BLUE, BLUE, BLUE]);
    assert_eq!(picture("--time 1 --animation Down"), [BLUE, BLUE, BLUE, RED]);
    assert_eq!(picture("--animation 1"), [BLUE, RED, BLUE, BLUE]);
}

#[test]
fn frames_come_at_the_rate_asked_for() {
    let sandbox = sandbox();
    // A pixel is a quarter of the square across.
    let camera =
        "--size 8x2 --intrinsics 4,1,3.5,0.5 --camera-position 0,0,1 --camera-target 0,0,0";
    for (time, expected) in [
        ("--fps 4", &[4, 3, 2, 1][..]),
        ("--fps 2 --time 0..1.1", &[4, 2, 0]),
        ("--fps 4 --time 0.5", &[2, 1]),
        ("--fps 4 --time ..0.5", &[4, 3]),
    ] {
        let raw =
            sandbox.succeed(&format!("render a.gltf {camera} {FLAT} {time} -o - --format raw"));
        assert_eq!(left_edges(&raw), expected, "{time}");
    }
}

#[test]
fn one_framing_holds_every_frame() {
    let sandbox = sandbox();
    for film in [
        "a.gltf --fps 5",
        "universe.xml --turntable 7",
        "universe.xml --turntable 7 --orthographic",
    ] {
        let raw = sandbox.succeed(&format!("render {film} --size 40x40 {FLAT} -o - --format raw"));
        let frames: Vec<_> = raw.as_chunks::<4>().0.chunks(40 * 40).collect();
        assert!(frames.is_sorted_by(|one, next| one != next), "{film} stands still");
        let covered = frames.iter().flat_map(|frame| frame.iter().enumerate());
        let margin = |at: usize| [at % 40, at / 40].map(|at| at.min(39 - at)).into_iter().min();
        let least =
            covered.filter(|(_, pixel)| pixel[..3] != BLUE).flat_map(|(at, _)| margin(at)).min();
        assert!(matches!(least, Some(1..=5)), "{film}: {least:?}");
    }
}

#[test]
fn a_turntable_goes_round_once() {
    let sandbox = sandbox();
    let camera = "--camera-position 0.5,0.5,3 --size 9x9";
    let (_, warning) =
        sandbox.run(&format!("render square.gltf {camera} --turntable 6 --depth {{frame}}.npy"));
    // From behind, the square is not drawn.
    assert!(warning.contains("3 of 6 frames are blank"), "{warning}");
    let [front, right, left] = [0, 1, 5].map(|frame| sandbox.array::<f32>(&format!("{frame}.npy")));
    assert!([&front, &right, &left].iter().all(|depths| (depths[40] - 3.0).abs() < 1e-3));
    assert!(right[41] < right[39] && left[41] > left[39]);
}

#[test]
fn every_container_holds_the_same_frames() {
    let sandbox = sandbox();
    for background in ["00f", "transparent"] {
        let render =
            format!("render a.gltf --size 24x16 --aa off --background {background} --fps 3");
        for output in ["frames/{frame:2}.png", "a.png", "a.gif"] {
            sandbox.succeed(&format!("{render} -o {output}"));
        }
        let numbered = ["00", "01", "02"].map(|number| {
            image::load_from_memory(&sandbox.read(&format!("frames/{number}.png")))
                .unwrap()
                .into_rgba8()
        });
        let raw = sandbox.succeed(&format!("{render} -o - --format raw"));
        assert!(raw.chunks(24 * 16 * 4).eq(numbered.iter().map(|frame| &frame.as_raw()[..])));

        let [png, gif] = ["a.png", "a.gif"].map(|name| Cursor::new(sandbox.read(name)));
        let png = PngDecoder::new(png).unwrap().apng().unwrap().into_frames();
        for frames in [png, GifDecoder::new(gif).unwrap().into_frames()] {
            let frames = frames.collect_frames().unwrap();
            assert!(frames.iter().map(Frame::buffer).eq(&numbered), "{background}");
            let length: Duration = frames.iter().map(|frame| Duration::from(frame.delay())).sum();
            assert_eq!(length, Duration::from_secs(1));
        }
    }
}

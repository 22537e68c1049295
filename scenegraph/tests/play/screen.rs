//! Backgrounds, sprites and text, as pixels.

use std::collections::HashSet;
use std::sync::Arc;

use ab_glyph::{Font as _, FontRef};
use cerium_rendering::glam::{Vec2, Vec3};
use cerium_rendering::{Encoding, Filter, Sampler, Texture};
use cerium_scenegraph::*;

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn red_then_blue() -> Arc<Texture> {
    let sampler = Sampler { magnify: Filter::Nearest, ..Sampler::default() };
    Arc::new(Texture::new(2, 1, [RED, BLUE].as_flattened(), Encoding::Srgb, sampler).unwrap())
}

/// The left, top, right and bottom of what is not black.
fn extent(rows: &[Vec<[u8; 4]>]) -> [usize; 4] {
    let pixels = rows.iter().enumerate().flat_map(|(y, row)| (0..row.len()).map(move |x| (x, y)));
    let drawn = pixels.filter(|&(x, y)| rows[y][x] != BLACK);
    drawn.fold([usize::MAX, usize::MAX, 0, 0], |[left, top, right, bottom], (x, y)| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

#[test]
fn a_sprite_is_anchored_and_scales_with_the_frames_height() {
    let mut scene = SceneGraph::new();
    let bar = Sprite::rectangle(Vec2::new(200.0, 100.0), RED);
    let node = scene.add_sprite(Sprite { anchor: Anchor::BottomRight, ..bar });
    scene[node].place(Vec3::new(-100.0, -20.0, 0.0));
    assert_eq!(extent(&picture(&mut scene, &View::new(100, 72))), [70, 60, 90, 70]);
    assert_eq!(extent(&picture(&mut scene, &View::new(100, 36))), [85, 30, 95, 35]);

    scene[node].place(Vec3::new(1.0, 1.0, -2.0)).sprite_mut().unwrap().anchor = Anchor::World;
    let view = View { camera: Some(CAMERA), ..View::new(100, 72) };
    assert_eq!(extent(&picture(&mut scene, &view)), [58, 13, 78, 23]);
}

#[test]
fn a_greater_z_is_in_front_and_colours_are_kept() {
    let mut scene = SceneGraph::new();
    let nodes = [[200, 100, 50, 255], BLUE].map(|color| scene.add_sprite(Sprite::curtain(color)));
    assert_eq!(picture(&mut scene, &View::new(2, 1))[0], [BLUE; 2]);
    scene[nodes[0]].translate(Vec3::Z);
    assert_eq!(picture(&mut scene, &View::new(2, 1))[0], [[200, 100, 50, 255]; 2]);
}

#[test]
fn backgrounds_blend_and_scroll() {
    let mut scene = SceneGraph::new();
    scene.set_background(Background::Gradient { top: [0, 0, 255], bottom: [255, 0, 0] });
    for (y, row) in picture(&mut scene, &View::new(3, 64)).into_iter().enumerate() {
        assert!(
            row[1][0].abs_diff(y as u8 * 4 + 2) <= 1 && row[1][2].abs_diff(253 - y as u8 * 4) <= 1
        );
    }

    let velocity = Vec2::X * 15.0;
    scene.set_background(Background::Image { texture: red_then_blue(), scale: 1.0, velocity });
    let row = |scene: &mut SceneGraph, fraction| {
        let rows = picture(scene, &View { fraction, ..View::new(8, 2) });
        rows[1].iter().map(|&pixel| if pixel == RED { 'r' } else { 'b' }).collect::<String>()
    };
    assert_eq!(row(&mut scene, 1.0), "rrrrbbbb");
    play(&mut scene, 41);
    assert_eq!([0.5, 1.0].map(|fraction| row(&mut scene, fraction)), ["brrrrbbb", "bbrrrrbb"]);
}

#[test]
fn a_glyph_reaches_the_frame_exactly_as_it_was_rasterised() {
    let font = FontRef::try_from_slice(dejavu::sans::regular()).unwrap();
    let height = 20.0 * font.height_unscaled() / font.units_per_em().unwrap();
    let outline = font.outline_glyph(font.glyph_id('Ж').with_scale(height)).unwrap();
    let baseline = (20.0 * font.ascent_unscaled() / font.units_per_em().unwrap()).round();

    let mut scene = SceneGraph::new();
    let font = Font::from_bytes(dejavu::sans::regular()).unwrap();
    scene.add_text(Text { size: 400.0, font, ..Text::new("Ж") });
    let rows = picture(&mut scene, &View::new(40, 36));
    let corner = outline.px_bounds().min;
    outline.draw(|x, y, coverage| {
        let pixel =
            rows[(baseline + corner.y) as usize + y as usize][corner.x as usize + x as usize];
        assert!((f32::from(pixel[0]) - coverage * 255.0).abs() <= 1.5, "{pixel:?} for {coverage}");
    });
}

#[test]
fn text_is_aligned_and_drawn_at_any_size() {
    let mut scene = SceneGraph::new();
    let captions = [Text { anchor: Anchor::Center, size: 16.0, ..Text::new("HIH\nI") }];
    let rows = picture(&mut scene, &View { captions: &captions, ..View::new(100, 60) });
    for line in rows.chunks(30) {
        let [left, _, right, _] = extent(line);
        assert!((left + right).abs_diff(100) <= 1, "{left} to {right}");
    }
    for (size, is_seen) in [(0.0, false), (-5.0, false), (f32::NAN, false), (30_000.0, true)] {
        let captions = [Text { anchor: Anchor::Center, size, ..Text::new("I") }];
        let rows = picture(&mut scene, &View { captions: &captions, ..View::new(4, 4) });
        assert_eq!(rows[2][2], if is_seen { [255; 4] } else { BLACK });
    }
    assert!(matches!(Font::from_bytes(*b"no font"), Err(Error::NotAFont)));
}

#[test]
fn glyphs_and_sprites_that_go_unused_are_let_go() {
    let (mut scene, texture) = (SceneGraph::new(), red_then_blue());
    let (text, sprite) =
        (scene.add_text(Text::new("8")), scene.add_sprite(Sprite::new(texture.clone())));
    let mut parts = HashSet::new();
    for frame in 0..500_u16 {
        let [low, high] = frame.to_le_bytes();
        scene[text].text_mut().unwrap().color = [low, high, 0, 255];
        parts.extend(snapshot(&mut scene, 1.0).objects().map(|object| object.part()));
        scene.remove(sprite);
    }
    assert!((100..130).contains(&parts.len()), "{}", parts.len());
    assert_eq!(Arc::strong_count(&texture), 1);
}

#[test]
fn a_title_that_grows_keeps_few_of_its_large_glyphs() {
    let (mut scene, mut parts) = (SceneGraph::new(), HashSet::new());
    scene.screen_height = None;
    let title = scene.add_text(Text::new("I"));
    for size in 240..300_u16 {
        scene[title].text_mut().unwrap().size = size.into();
        parts.extend(snapshot(&mut scene, 1.0).objects().map(|object| object.part()));
    }
    assert!(parts.len() <= 6, "{}", parts.len());
}

#[test]
fn text_that_is_too_small_is_listed_instead() {
    let mut scene = SceneGraph::new();
    scene.add_text(Text { anchor: Anchor::Right, ..Text::new("9 lives") });
    let rows = picture(&mut scene, &View { smallest_text: 8.0, ..View::new(160, 90) });
    assert!(rows.iter().flatten().all(|&pixel| pixel == BLACK));
    let (place, anchor) = (Vec2::new(160.0, 45.0), Vec2::new(1.0, 0.5));
    assert_eq!(
        scene.labels(),
        [Label { string: "9 lives".into(), color: [255; 4], place, anchor }]
    );
    snapshot(&mut scene, 1.0);
    assert_eq!(scene.labels(), []);
}

//! Objects on the screen, fog, and the ways to blend besides covering.

use cerium_rendering::{glam::*, *};

use crate::support::*;

const SIZE: [u32; 2] = [40, 20];

fn looks() -> [Look; 4] {
    let [multisampled, supersampled] = [Antialiasing::Msaa4, Antialiasing::Ssaa4]
        .map(|antialiasing| Look { antialiasing, ..Look::default() });
    [Look::default(), pbr_in(1.0), multisampled, supersampled]
}

#[test]
fn the_world_lies_between_backdrop_and_overlay() {
    let (red, green, blue) = ([1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]);
    let on_screen = |space, left, color| {
        (
            rectangle([left, 0.0], [40.0, 10.0], 7.0),
            Material { space, color, ..Material::default() },
        )
    };
    let things = [
        on_screen(Space::Overlay, 30.0, blue),
        on_screen(Space::Overlay, 35.0, red),
        (rectangle([0.0, -9.0], [9.0, 9.0], -2.0), flat(green)),
        on_screen(Space::Backdrop, 0.0, blue),
        on_screen(Space::Backdrop, 10.0, red),
    ];
    for (look, far) in looks().into_iter().zip([10.0, f32::INFINITY, 10.0, f32::INFINITY]) {
        let look = Look { fog: Some(Fog { color: [9; 3], start: 3.0, end: 4.0 }), ..look };
        let frame =
            draw(&DrawList { look, ..list_of(wide_camera(0.1, far), things.clone()) }, SIZE);
        for (x, color, id) in
            [(9, blue, 0), (10, red, 0), (29, green, 3), (30, blue, 3), (35, red, 3)]
        {
            assert_eq!(color_at(&frame, x, 9), color.map(|it| it as u8 * 255), "at {x}");
            assert_eq!(frame.ids()[9 * 40 + x as usize], id);
        }
        assert_eq!(color_at(&frame, 9, 10), [0, 0, 0, 255]);
    }
}

#[test]
fn fog_thickens_with_distance() {
    for (z, thickness) in [(1.0, 0.0), (3.0, 0.25), (5.0, 0.75), (8.0, 1.0)] {
        let list = list_of(
            wide_camera(0.1, 10.0),
            [(rectangle([-99.0; 2], [99.0; 2], -z), flat([0.0, 1.0, 0.0, 1.0]))],
        );
        let fog = Some(Fog { color: [255, 0, 0], start: 2.0, end: 6.0 });
        let [levels, linear] = [Look::default(), pbr_in(0.0)].map(|look| {
            color_at(&draw(&DrawList { look: Look { fog, ..look }, ..list.clone() }, SIZE), 3, 3)
        });
        assert_near(levels, [255.0 * thickness, 255.0 * (1.0 - thickness), 0.0], 1.0);
        assert_near(linear, [srgb(thickness), srgb(1.0 - thickness), 0.0], 1.0);
    }
}

#[test]
fn light_is_added_and_filters_multiply() {
    let mixed = |alpha, look: Look| {
        let card = (
            rectangle([0.0; 2], [40.0; 2], -1.0),
            Material { alpha, ..flat([1.0, 0.0, 1.0, 0.5]) },
        );
        let look = Look { background: [0, 255, 255, 255], ..look };
        let frame = draw(&DrawList { look, ..list_of(pixel_camera(SIZE), [card]) }, SIZE);
        assert_eq!((frame.ids()[0], color_at(&frame, 5, 5)[3]), (0, 255));
        color_at(&frame, 5, 5)
    };
    for (look, half) in looks().into_iter().zip([127.5, srgb(0.5), 127.5, 127.5]) {
        assert_near(mixed(AlphaMode::Add, look.clone()), [half, 255.0, 255.0], 1.0);
        assert_near(mixed(AlphaMode::Multiply, look), [0.0, half, 255.0], 1.0);
    }
}

#[test]
fn a_blended_surface_has_a_depth_from_half_alpha() {
    for (alpha, opacity, seen) in
        [(0.45, 1.0, false), (0.55, 1.0, true), (0.9, 0.6, true), (0.8, 0.6, false)]
    {
        let mut list = list_of(pixel_camera(SIZE), []);
        let material = Material { alpha: AlphaMode::Blend, ..flat([1.0, 1.0, 1.0, alpha]) };
        add(&mut list, rectangle([0.0; 2], [40.0; 2], -3.0), material, |part| {
            in_place(part).with_opacity(opacity)
        });
        let frame = draw(&list, SIZE);
        assert_eq!((frame.ids()[0], frame.depth()[0]), if seen { (1, 3.0) } else { (0, 0.0) });
    }
}

#[test]
fn a_calibrated_camera_projects_as_opencv_does() {
    let projection =
        Projection::Pinhole { focal: [50.0, 30.0], principal: [12.25, 6.5], near: 0.1, far: 9.0 };
    // u = 50 x / 2 + 12.25 from 14.75 to 22.25, and v = 30 (-y) / 2 + 6.5 from 3.5 to 12.5.
    let list = list_of(
        Camera { pose: Affine3A::IDENTITY, projection },
        [(rectangle([0.1, -0.4], [0.4, 0.2], -2.0), flat([1.0; 4]))],
    );
    for (index, &id) in draw(&list, SIZE).ids().iter().enumerate() {
        assert_eq!(id == 1, (15..=22).contains(&(index % 40)) && (4..=12).contains(&(index / 40)));
    }
}

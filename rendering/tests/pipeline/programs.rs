//! Users' shaders and effects, against the built-in shading and against plain arithmetic.

use std::sync::Arc;

use cerium_rendering::{glam::*, shader::*, *};

use crate::{scenes::*, support::*};

const SIZE: [u32; 2] = [120, 60];

/// Uses everything that a surface's shader can ask for.
pub struct Glossy;

impl Shader for Glossy {
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        let ripple = (pixels.position().x() * 9.0 + pixels.time()).sin() * 0.1;
        let normal =
            (pixels.normal() + pixels.sample(0, pixels.uv() + ripple).rgb() * 0.2).normalize();
        let view = pixels.towards_camera();
        let mut color = pixels.color().rgb() * pixels.diffuse_light(normal)
            + pixels.reflection(normal, 0.3) * 0.2;
        for light in pixels.lights() {
            color += light.color * normal.dot((light.towards + view).normalize()).max(0.0).powi(20);
        }
        color.with_alpha(1.0)
    }
}

pub struct Vignette;

impl Shader for Vignette {
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        (pixels.color().rgb() * (1.0 - (pixels.uv() - 0.5).length()))
            .with_alpha(pixels.color().alpha())
    }
}

struct Matt;

impl Shader for Matt {
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        (pixels.color().rgb() * pixels.diffuse_light(pixels.normal())).with_alpha(1.0)
    }
}

/// Shows a wave of the position, and has holes where u is below a half.
pub struct Wave;

impl Shader for Wave {
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        let angle = (pixels.position().x() + pixels.screen_uv().x() * 120.0) * 0.1 + pixels.time();
        (Vector([angle.sin(), angle.cos(), (pixels.distance() * -0.3).exp2()]) * 0.5 + 0.5)
            .with_alpha(pixels.uv().x())
    }
}

#[test]
fn a_shader_gets_the_light_that_lambert_does() {
    let [built_in, own] = [None, Some(Program::new(Matt, []))].map(|program| {
        let mut list = list_of(wide_camera(0.1, 10.0), []);
        list.lights = medley(1, PERSPECTIVE, true).lights;
        list.look.shadows = true;
        for place in [Vec3::new(1.0, -1.0, -4.0), Vec3::new(-0.5, 0.5, -3.0)] {
            let material =
                Material { program: program.clone(), two_sided: true, ..Material::default() };
            add(&mut list, ball(20, false, &mut Random(1)), material, |part| {
                Object::new(part, Affine3A::from_translation(place))
            });
        }
        draw(&list, SIZE)
    });
    for (built_in, &own) in colors(&built_in).iter().zip(colors(&own)) {
        assert_near(own, [0, 1, 2].map(|i| srgb((f32::from(built_in[i]) / 255.0).powi(2))), 1.5);
    }
}

#[test]
fn a_shader_gets_its_position_and_time_and_can_cut_holes() {
    for look in [Look::default(), pbr_in(0.0)] {
        let (program, alpha) = (Some(Program::new(Wave, [])), AlphaMode::Mask { cutoff: 0.5 });
        let card = (
            rectangle([0.0; 2], [120.0, 60.0], -4.0),
            Material { program, alpha, ..flat([1.0; 4]) },
        );
        let frame =
            draw(&DrawList { look, time: -7.0, ..list_of(pixel_camera(SIZE), [card]) }, SIZE);
        for x in 0..120 {
            let angle = (x as f32 + 0.5) * 0.2 - 7.0;
            let expected = [angle.sin(), angle.cos(), (-1.2_f32).exp2()]
                .map(|it| if x < 60 { 0.0 } else { srgb(it * 0.5 + 0.5) });
            assert_near(color_at(&frame, x, 30), expected, 1.0);
        }
    }
}

#[test]
fn an_effect_reaches_every_pixel() {
    for antialiasing in [Antialiasing::Off, Antialiasing::Msaa4, Antialiasing::Ssaa4] {
        let mut list = list_of(pixel_camera(SIZE), []);
        list.look = Look {
            background: [255; 4],
            effects: vec![Program::new(Vignette, [])],
            antialiasing,
            ..Look::default()
        };
        for (index, &color) in colors(&draw(&list, SIZE)).iter().enumerate() {
            let uv = (Vec2::new((index % 120) as f32, (index / 120) as f32) + 0.5)
                / Vec2::new(120.0, 60.0);
            assert_near(color, [srgb(1.0 - (uv - 0.5).length()); 3], 1.5);
        }
    }
}

#[test]
fn a_texture_that_was_drawn_shows_its_picture() {
    let (scene, mut renderer) = (medley(1, PERSPECTIVE, false), plain_renderer());
    let texture = Some(Arc::new(renderer.draw_texture(&scene, SIZE, Sampler::default()).unwrap()));
    let screen = (rectangle([0.0; 2], [120.0, 60.0], -1.0), Material { texture, ..flat([1.0; 4]) });
    let shown = draw_with(&mut renderer, &list_of(pixel_camera(SIZE), [screen]), SIZE);
    assert!(shown.pixels() == draw(&scene, SIZE).pixels());
}

//! The two built-in shadings, as a user would write them.

use cerium::rendering::shader::{Float4, Pixels, Shader, Simd};
use cerium::rendering::{Material, Program};

use crate::common::style::Style;

const METALLIC: f32 = 0.3;
const ROUGHNESS: f32 = 0.5;

/// The material whose built-in shading the shaders imitate.
pub fn finish() -> Material {
    Material { metallic: METALLIC, roughness: ROUGHNESS, ..Material::default() }
}

pub fn like(style: Style) -> Program {
    match style {
        Style::Lambert => Program::new(Matt, []),
        _ => Program::new(Glossy { metallic: METALLIC, roughness: ROUGHNESS }, []),
    }
}

struct Matt;

impl Shader for Matt {
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        let color = pixels.color();
        (color.rgb() * pixels.diffuse_light(pixels.normal())).with_alpha(color.alpha())
    }
}

/// GGX over a matt base. Schlick's curve stands in for the built-in table of the lobe's albedo.
struct Glossy {
    metallic: f32,
    roughness: f32,
}

impl Shader for Glossy {
    #[inline(always)]
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
        let (color, normal, eye) = (pixels.color(), pixels.normal(), pixels.towards_camera());
        let (facing, alpha) = (normal.dot(eye).max(1e-3), self.roughness * self.roughness);
        let head_on = color.rgb().mix(0.04, 1.0 - self.metallic);
        let body = color.rgb() * (1.0 - self.metallic);

        let mirrored = pixels.reflection(normal * (facing * 2.0) - eye, self.roughness);
        let albedo = head_on.mix(1.0 - self.roughness, (1.0 - facing).powi(5));
        let mut sum = (body * pixels.ambient_light(normal)).mix(mirrored, albedo);
        for light in pixels.lights() {
            let lit = normal.dot(light.towards).max(0.0);
            let halfway = (light.towards + eye).normalize();
            let spread = normal.dot(halfway).powi(2) * (alpha * alpha - 1.0) + 1.0;
            let hidden = (lit * facing * 2.0).mix(lit + facing, alpha) * 2.0;
            let lobe = alpha * alpha / (spread * spread * hidden);
            let fresnel = head_on.mix(1.0, (1.0 - eye.dot(halfway)).powi(5));
            sum += body.mix(lobe, fresnel) * light.color * lit;
        }
        sum.with_alpha(color.alpha())
    }
}

//! Cerium's `lambert` shading in GLSL, specialised for one material and one set of lights.
//!
//! Colours and cut-offs are constants, and what a material does not use is left out, so that LLVM
//! has the least to do for each pixel.

use cerium::rendering::{AlphaMode, Light, LightKind, Material};

/// An input of the vertex shader, or one column of it.
#[derive(Clone, Copy)]
pub struct Attribute {
    pub location: u32,
    pub floats: usize,
}

impl Attribute {
    pub const POSITION: Self = Self { location: 0, floats: 3 };
    pub const NORMAL: Self = Self { location: 1, floats: 3 };
    pub const UV: Self = Self { location: 2, floats: 2 };
    pub const COLOR: Self = Self { location: 3, floats: 4 };

    /// The columns of an [`Instance`](crate::plan::Instance), in order.
    pub fn of_instance() -> impl Iterator<Item = Self> {
        let columns = [4; 4].into_iter().chain([3; 3 + 4]);
        (4..).zip(columns).map(|(location, floats)| Self { location, floats })
    }
}

/// Which attributes a shader reads, besides the position.
#[derive(Clone, Copy)]
pub struct Features {
    pub lit: bool,
    pub textured: bool,
    pub colored: bool,
}

/// The name of the uniform that takes [`towards_lights`](crate::plan::View::towards_lights).
pub const TOWARDS_LIGHTS: &str = "towards";

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sources {
    pub vertex: String,
    pub fragment: String,
}

impl Sources {
    pub fn new(material: &Material, features: Features, lights: &[Light], ambient: f32) -> Self {
        let [red, green, blue, alpha] = material.color;
        let cutoff = match material.alpha {
            AlphaMode::Mask { cutoff } => Some(cutoff),
            AlphaMode::Opaque | AlphaMode::Blend | AlphaMode::Add | AlphaMode::Multiply => None,
        };
        let is_local = |light: &Light| !matches!(light.kind, LightKind::Directional { .. });
        let switch = |on: bool| u8::from(on).to_string();
        let definitions = [
            ("LIT", switch(features.lit)),
            ("TEXTURED", switch(features.textured)),
            ("COLORED", switch(features.colored)),
            ("TWO_SIDED", switch(material.two_sided)),
            ("MASKED", switch(cutoff.is_some())),
            ("LOCAL_LIGHTS", switch(features.lit && lights.iter().any(is_local))),
            ("CUTOFF", format!("{:?}", cutoff.unwrap_or_default())),
            ("TINT", format!("vec4(sqrt({}), {alpha:?})", vec3([red, green, blue]))),
            ("AMBIENT", vec3([ambient; 3])),
            ("LIGHT_COUNT", lights.len().to_string()),
            ("PLUS_EVERY_LIGHT", lights.iter().enumerate().map(light_term).collect()),
        ];
        let head = definitions.map(|(name, value)| format!("#define {name} {value}\n")).concat();
        let [vertex, fragment] = [include_str!("lambert.vert"), include_str!("lambert.frag")]
            .map(|body| format!("#version 420 core\n{head}{body}"));
        Self { vertex, fragment }
    }
}

/// What one light adds to a pixel, as `KHR_lights_punctual` defines it.
fn light_term((index, light): (usize, &Light)) -> String {
    let (position, range, cone) = match light.kind {
        LightKind::Directional { .. } => {
            return format!(" + {} * distant(normal, towards[{index}])", vec3(light.color));
        }
        LightKind::Point { position, range } => (position, range, [0.0, 1.0]),
        LightKind::Spot { position, range, inner_angle, outer_angle, .. } => {
            let scale = 1.0 / (inner_angle.cos() - outer_angle.cos()).max(0.001);
            (position, range, [scale, -outer_angle.cos() * scale])
        }
    };
    let [color, position] = [light.color, position].map(vec3);
    let shape = vec3([cone[0], cone[1], range.powi(-2)]);
    format!(" + {color} * nearby(normal, towards[{index}], {position}, {shape})")
}

fn vec3(value: impl Into<[f32; 3]>) -> String {
    let [x, y, z] = value.into();
    format!("vec3({x:?}, {y:?}, {z:?})")
}

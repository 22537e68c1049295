//! GLSL for one material in one pass.
//!
//! Colours, cut-offs and the number of lights are constants, and what a material does not use is
//! left out, so that LLVM has the least to do for each pixel.

use std::fmt::{Display, Write};
use std::sync::Arc;

use cerium::rendering::{AlphaMode, Geometry, Light, LightKind, Map, Material, Shading, Texture};

use crate::plan::{Pass, Plan, TILE_SIDE};
use crate::sky_maps;

/// A material's maps take the first texture units.
const MAP_UNITS: u32 = 5;
pub const SKY_UNIT: u32 = MAP_UNITS;
pub const BRDF_UNIT: u32 = MAP_UNITS + 1;
pub const ATLAS_UNIT: u32 = MAP_UNITS + 2;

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
    pub const SECOND_UV: Self = Self { location: 4, floats: 2 };
    pub const TANGENT: Self = Self { location: 5, floats: 4 };

    /// The columns of an [`Instance`](crate::draws::Instance), in order.
    pub fn of_instance() -> impl Iterator<Item = Self> {
        let columns = [4, 4, 4, 4, 3, 3, 3, 4, 4, 4];
        (6..).zip(columns).map(|(location, floats)| Self { location, floats })
    }
}

/// Which attributes a shader reads, besides the position.
#[derive(Default)]
pub struct Features {
    pub normals: bool,
    /// The first set, and the second.
    pub uvs: [bool; 2],
    pub colors: bool,
    /// The map that it needs tangents for.
    pub normal_map: Option<Map>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sources {
    pub vertex: String,
    pub fragment: String,
}

/// A program, and all that it reads of a part.
#[derive(Default)]
pub struct Shader {
    pub features: Features,
    /// By texture unit.
    pub textures: Vec<Arc<Texture>>,
    definitions: String,
    body: String,
}

impl Shader {
    pub fn new(material: &Material, geometry: &Geometry, pass: Pass, plan: &Plan) -> Self {
        let view = include_str!("glsl/view.glsl");
        let bodies: &[&str] = match (pass, plan.look.shading) {
            (Pass::Shadow | Pass::Depth, _) => &[include_str!("glsl/depth.frag")],
            (Pass::Survey, _) => &[view, include_str!("glsl/survey.frag")],
            (Pass::Color, Shading::Lambert) => &[include_str!("glsl/lambert.frag")],
            (Pass::Color, _) => &[view, include_str!("glsl/pbr.frag")],
        };
        let mut shader = Self { body: bodies.concat(), ..Self::default() };
        shader.define_base(material, geometry, pass);
        match (pass, plan.look.shading) {
            (Pass::Shadow | Pass::Depth, _) => {}
            (Pass::Survey, _) => shader.define_pbr_lights(plan),
            (Pass::Color, Shading::Lambert) => shader.define_lambert_lights(plan),
            (Pass::Color, _) => {
                shader.define_pbr_lights(plan);
                shader.define_finish(material, geometry);
            }
        }
        shader
    }

    pub fn sources(&self) -> Sources {
        let head = "#version 450 core\n#extension GL_ARB_shader_ballot : enable\n\
            #extension GL_ARB_shader_group_vote : enable\n";
        let surface = include_str!("glsl/surface.glsl");
        Sources {
            vertex: [head, include_str!("glsl/surface.vert")].concat(),
            fragment: [head, &self.definitions, surface, &self.body].concat(),
        }
    }

    fn define_base(&mut self, material: &Material, geometry: &Geometry, pass: Pass) {
        let cutoff = match (material.alpha, pass) {
            (AlphaMode::Mask { cutoff }, _) => Some(cutoff),
            (AlphaMode::Blend, Pass::Shadow) => Some(0.5),
            _ => None,
        };
        let needs_color = pass == Pass::Color || cutoff.is_some();
        self.features.normals = pass == Pass::Color && !material.unlit;
        self.features.colors = needs_color && geometry.colors.is_some();
        self.define("MAP_UNITS", MAP_UNITS);
        self.switch("LIT", self.features.normals);
        self.switch("TWO_SIDED", material.two_sided);
        self.switch("MASKED", cutoff.is_some());
        self.define("CUTOFF", floats([cutoff.unwrap_or_default()]));
        self.define("COLOR", floats(material.color));
        self.define("VERTEX_COLOR", if self.features.colors { "vertex_color" } else { "vec4(1)" });
        let base = material.texture.clone().filter(|_| needs_color).map(Map::from);
        self.define_texel("BASE_TEXEL", base);
    }

    fn define_finish(&mut self, material: &Material, geometry: &Geometry) {
        let fitted = |map: &Option<Map>| {
            let map = map.clone().filter(|_| !material.unlit)?;
            Some(Map { second_uvs: map.second_uvs && geometry.second_uvs.is_some(), ..map })
        };
        let has_tangents = geometry.uvs.is_some() && geometry.normals.is_some();
        self.features.normal_map = fitted(&material.normal_map).filter(|_| has_tangents);
        self.switch("NORMAL_MAPPED", self.features.normal_map.is_some());
        self.switch("GLASSY", material.alpha == AlphaMode::Blend && material.glassiness > 0.0);
        self.define("EMISSIVE", floats(material.emissive));
        for (name, value) in [
            ("METALLIC", material.metallic),
            ("ROUGHNESS", material.roughness),
            ("NORMAL_SCALE", material.normal_scale),
            ("OCCLUSION_STRENGTH", material.occlusion_strength),
            ("GLASSINESS", material.glassiness),
        ] {
            self.define(name, floats([value]));
        }
        for (name, map) in [
            ("NORMAL_TEXEL", &material.normal_map),
            ("FINISH_TEXEL", &material.metallic_roughness_map),
            ("OCCLUSION_TEXEL", &material.occlusion_map),
            ("EMISSIVE_TEXEL", &material.emissive_map),
        ] {
            self.define_texel(name, fitted(map));
        }
    }

    /// Maps that share a texture share a unit, so the compiler merges their samples.
    fn define_texel(&mut self, name: &str, map: Option<Map>) {
        let Some(Map { texture, second_uvs, transform }) = map else {
            return self.define(name, "vec4(1)");
        };
        let known = self.textures.iter().position(|other| Arc::ptr_eq(other, &texture));
        let unit = known.unwrap_or_else(|| {
            self.textures.push(texture);
            self.textures.len() - 1
        });
        self.features.uvs[usize::from(second_uvs)] = true;
        let uv = if second_uvs { "second_image_uv" } else { "image_uv" };
        let matrix = transform.to_cols_array_2d().map(floats).join(", ");
        self.define(name, format!("texture(maps[{unit}], mat3x2({matrix}) * vec3({uv}, 1))"));
    }

    fn define_lambert_lights(&mut self, Plan { lights, look, .. }: &Plan) {
        self.define("AMBIENT", floats([look.ambient; 3]));
        self.define("LIGHT_COUNT", lights.len());
        let terms: String = lights.iter().enumerate().map(lambert_term).collect();
        self.define("PLUS_EVERY_LIGHT", terms);
    }

    fn define_pbr_lights(&mut self, plan: &Plan) {
        self.switch("MULTISAMPLED", plan.is_multisampled());
        self.switch("SUN", plan.sun().is_some());
        if let Some([towards, color]) = plan.sun() {
            self.define("TO_SUN", floats(towards.into()));
            self.define("SUN_COLOR", floats(color.into()));
        }
        let harmonics = sky_maps::harmonics().map(|weight| floats(weight.into())).join(", ");
        self.define("HARMONICS", format!("vec3[]({harmonics})"));
        self.define("CASCADES", plan.most_cascades);
        self.define("LAMPS", plan.lamps().count());
        self.define("SKY_SIDE", sky_maps::SIDE);
        self.define("SKY_LAYERS", sky_maps::LAYERS);
        for (name, value) in [
            ("TILE_SIDE", TILE_SIDE),
            ("TILES_ACROSS", plan.tiles()[0]),
            ("SKY_UNIT", SKY_UNIT),
            ("BRDF_UNIT", BRDF_UNIT),
            ("ATLAS_UNIT", ATLAS_UNIT),
        ] {
            self.define(name, value);
        }
    }

    fn switch(&mut self, name: &str, on: bool) {
        self.define(name, u8::from(on));
    }

    fn define(&mut self, name: &str, value: impl Display) {
        writeln!(self.definitions, "#define {name} {value}").expect("a string takes any text");
    }
}

/// What one light adds to a pixel, as `KHR_lights_punctual` defines it.
fn lambert_term((index, light): (usize, &Light)) -> String {
    let color = floats(light.color.into());
    let (position, range, cone) = match light.kind {
        LightKind::Directional { .. } => {
            return format!(" + {color} * distant(normal, towards[{index}])");
        }
        LightKind::Point { position, range } => (position, range, [0.0, 1.0]),
        LightKind::Spot { position, range, inner_angle, outer_angle, .. } => {
            let scale = 1.0 / (inner_angle.cos() - outer_angle.cos()).max(0.001);
            (position, range, [scale, -outer_angle.cos() * scale])
        }
    };
    let [position, shape] = [position.into(), [cone[0], cone[1], range.powi(-2)]].map(floats);
    format!(" + {color} * nearby(normal, towards[{index}], {position}, {shape})")
}

/// A constant `float` or vector.
fn floats<const N: usize>(values: [f32; N]) -> String {
    let list = values.map(|value| format!("{value:?}")).join(", ");
    if N == 1 { list } else { format!("vec{N}({list})") }
}

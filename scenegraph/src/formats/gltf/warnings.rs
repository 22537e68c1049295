//! The ways in which the picture of a valid file may not be what its author saw.

use std::collections::BTreeMap;

use cerium_rendering::LightKind;

use super::schema::Document;
use crate::model::Original;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// A directional light above this was meant for a renderer with an exposure setting.
const GLARING_INTENSITY: f32 = 10.0;

/// Why a primitive, or its texture, is not drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    PointsOrLines,
    NoPositions,
    NoTriangle,
    NoUvs,
    ThirdUvSet,
}

impl Omission {
    fn sentence(self) -> &'static str {
        match self {
            Self::PointsOrLines => "points and lines are not drawn",
            Self::NoPositions => "a primitive without POSITION is not drawn",
            Self::NoTriangle => "a primitive of fewer than three vertices is not drawn",
            Self::NoUvs => "a primitive without its texture's TEXCOORD set is drawn untextured",
            Self::ThirdUvSet => "a map that needs a third TEXCOORD set is left out",
        }
    }
}

/// How many primitives each kind of omission affects.
#[derive(Default)]
pub struct Omissions(BTreeMap<Omission, usize>);

impl Omissions {
    pub fn add(&mut self, omission: Omission) {
        *self.0.entry(omission).or_default() += 1;
    }
}

/// A sentence for each kind of trouble, however often it occurs.
pub fn list(document: &Document, originals: &[Original], omissions: Omissions) -> Vec<String> {
    let describe = |(omission, count): (Omission, usize)| {
        format!("{} (primitives affected: {count})", omission.sentence())
    };
    let mut warnings: Vec<String> = omissions.0.into_iter().map(describe).collect();
    if document.extensions_used.iter().any(|name| name == INSTANCING) {
        warnings.push(format!("{INSTANCING} is not supported: each node is drawn once"));
    }
    let lights = originals.iter().filter_map(|original| original.content.light);
    let suns = lights.filter(|light| matches!(light.kind, LightKind::Directional { .. }));
    let intensity = suns.map(|sun| sun.color.max_element()).fold(0.0, f32::max);
    if intensity > GLARING_INTENSITY {
        warnings.push(format!(
            "a directional light of intensity {intensity} washes out the picture: \
             1 is full brightness"
        ));
    }
    warnings
}

//! What is left out of a valid file. Each kind gets one warning, however often it occurs.

use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    NoPositions,
    TooFewVertices,
    NoUvs,
    ThirdUvSet,
    StrayJoint,
    ForeignTarget,
}

impl Omission {
    /// What is left out, and what is counted.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::NoPositions => ("a primitive without POSITION is not drawn", "primitives"),
            Self::TooFewVertices => ("a primitive of too few vertices is not drawn", "primitives"),
            Self::NoUvs => ("a texture is left out where its TEXCOORD set is missing", "uses"),
            Self::ThirdUvSet => ("a texture that needs a third TEXCOORD set is left out", "uses"),
            Self::StrayJoint => ("a skin with a joint outside the scene is not applied", "skins"),
            Self::ForeignTarget => ("only nodes' transforms and weights are animated", "channels"),
        }
    }
}

#[derive(Default)]
pub struct Omissions(BTreeMap<Omission, usize>);

impl Omissions {
    pub fn add(&mut self, omission: Omission) {
        *self.0.entry(omission).or_default() += 1;
    }

    pub fn into_warnings(self) -> impl Iterator<Item = String> {
        self.0.into_iter().map(|(omission, count)| {
            let (sentence, things) = omission.words();
            format!("{sentence} ({things} affected: {count})")
        })
    }
}

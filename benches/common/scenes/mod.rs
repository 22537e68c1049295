//! The generated scenes. Each stresses a renderer in a different way, and is the same on every run.

mod bridge;
pub mod city;
mod courtyard;
pub mod objects;
mod translucent;

use super::model::Model;
use super::options::Size;

/// The scene that is made for PBR shading.
pub const COURTYARD: &str = "courtyard";

pub struct Recipe {
    pub name: &'static str,
    pub size: Size,
    pub build: fn() -> Model,
}

pub const RECIPES: [Recipe; 8] = [
    Recipe { name: "bridge", size: Size::FULL_HD, build: bridge::bridge },
    Recipe { name: "boulder", size: Size::FULL_HD, build: || objects::boulder(2_000_000) },
    Recipe { name: "vase", size: Size::FULL_HD, build: objects::vase },
    Recipe { name: "city", size: Size::FULL_HD, build: || city::cities(1) },
    Recipe { name: "forest", size: Size::FULL_HD, build: translucent::forest },
    Recipe { name: "mist", size: Size::FULL_HD, build: translucent::mist },
    Recipe { name: "tabletop", size: Size(64, 64), build: objects::tabletop },
    Recipe { name: COURTYARD, size: Size::FULL_HD, build: courtyard::courtyard },
];

//! A shader with its type hidden, so that one draw list can hold many.

use std::{fmt, sync::Arc};

use super::{Pixels, Shader};
use crate::{
    Map,
    draw_list::MapRecord,
    shading::{Fragment, Rgba, Sources, Varyings},
    simd::*,
};

/// A [`Shader`] with its textures: a [material's](crate::Material::program), or an
/// [effect](crate::Look::effects) on the whole frame.
#[derive(Clone)]
pub struct Program {
    shader: Arc<dyn Compiled>,
    pub(super) maps: Vec<Map>,
    pub(super) records: Vec<MapRecord>,
}

impl Program {
    /// The shader [samples](Pixels::sample) the maps by their place among these.
    pub fn new(shader: impl Shader, maps: impl IntoIterator<Item = Map>) -> Self {
        let maps: Vec<Map> = maps.into_iter().collect();
        let records = maps.iter().map(|map| MapRecord::new(map, false)).collect();
        Self { shader: Arc::new(shader), maps, records }
    }

    pub(crate) fn run(&self, isa: Isa, batch: Batch) {
        self.shader.run(isa, batch);
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("maps", &self.maps).finish_non_exhaustive()
    }
}

/// The fragments of one call. There is no dynamic call for each vector.
pub(crate) struct Batch<'b, 'a> {
    pub sources: &'b mut Sources<'a>,
    pub program: &'a Program,
    pub fragments: &'b [Fragment],
    pub varyings: &'b Varyings<'b>,
    /// What turns a footprint into unit squares of texture coordinates.
    pub per_unit_area: f32,
    /// Each fragment's base colour, which its result replaces.
    pub colors: &'b mut [Rgba],
}

trait Compiled: Send + Sync {
    fn run(&self, isa: Isa, batch: Batch);
}

impl<T: Shader> Compiled for T {
    fn run(&self, isa: Isa, batch: Batch) {
        dispatch!(isa, simd => shade_all(simd, self, batch));
    }
}

#[simd]
fn shade_all<S: Simd>(simd: S, shader: &impl Shader, batch: Batch) {
    let mut pixels = Pixels { simd, batch, index: 0 };
    for index in 0..pixels.batch.fragments.len() {
        pixels.index = index;
        let color = shader.shade(&mut pixels).lanes();
        store_all(&mut pixels.batch.colors[index], color);
    }
}

//! How much of an even light the GGX lobe reflects, by the angle of view and by roughness.

use std::{array::from_fn, f32::consts::PI, sync::LazyLock};

use bytemuck::{Pod, Zeroable};

use crate::simd::*;

const CELLS: usize = 16;
const RINGS: usize = 24;
const SPOKES: usize = 6;
const ONE: f32 = i16::MAX as f32;

/// Each cell's four corners, so that one load fetches all. A corner is two fractions: what the
/// head-on reflectance is multiplied by, and what is added to that.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct AlbedoTable([[[u32; 4]; CELLS]; CELLS]);

impl AlbedoTable {
    pub fn shared() -> &'static Self {
        static TABLE: LazyLock<AlbedoTable> = LazyLock::new(|| {
            let spokes = from_fn(|spoke| libm::cosf(PI * (spoke as f32 + 0.5) / SPOKES as f32));
            let place = |index: usize| (index as f32 / CELLS as f32).max(0.01);
            let corners: [[u32; CELLS + 1]; CELLS + 1] =
                from_fn(|y| from_fn(|x| integrate(place(x), place(y), &spokes)));
            AlbedoTable(from_fn(|y| from_fn(|x| from_fn(|i| corners[y + i / 2][x + i % 2]))))
        });
        &TABLE
    }

    /// Both arguments are from 0 to 1.
    #[cfg_attr(optimized, inline(always))]
    pub fn at<S: Simd>(&self, facing: f32x16<S>, roughness: f32x16<S>) -> [f32x16<S>; 2] {
        let [(x, across), (y, down)] = each!(place in [facing, roughness] => {
            let fixed: i32x16<S> = (place * ((CELLS << 15) - 1) as f32).to_int();
            let fraction = fixed & 0x7fff;
            (fixed >> 15, (fraction | fraction << 16).bitcast::<i16x32<S>>())
        });
        let mut places = Words::default();
        places.store(((y * CELLS as i32 + x) * 4).bitcast());
        let [corners] = load_quads(facing.simd, self.0.as_flattened().as_flattened(), &places, 0);
        let [a, b, c, d]: [i16x32<S>; 4] = each!(i in [0, 1, 2, 3] => corners[i].bitcast());
        let (top, bottom) = (a + scale(b - a, across), c + scale(d - c, across));
        let both: i32x16<S> = (top + scale(bottom - top, down)).bitcast();
        each!(half in [both & 0xffff, both >> 16] => half.to_float::<f32x16<S>>() * (1.0 / ONE))
    }
}

/// Sums over facets that are spread as GGX spreads them, in rings around the normal.
fn integrate(facing: f32, roughness: f32, spokes: &[f32; SPOKES]) -> u32 {
    let (alpha, aslant) = (roughness * roughness, (1.0 - facing * facing).sqrt());
    let (mut total, mut edge) = (0.0, 0.0);
    for ring in 0..RINGS {
        let share = (ring as f32 + 0.5) / RINGS as f32;
        let upright = ((1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share)).min(1.0).sqrt();
        for spoke in spokes {
            let to_camera = aslant * (1.0 - upright * upright).sqrt() * spoke + facing * upright;
            let to_light = (2.0 * to_camera * upright - facing).max(0.0);
            let shadowing = 2.0 * to_light * facing * (1.0 - alpha) + (to_light + facing) * alpha;
            let weight = 2.0 * to_light * to_camera / (shadowing * upright);
            let off_axis = 1.0 - to_camera;
            total += weight;
            edge += weight * (off_axis * off_axis) * (off_axis * off_axis) * off_axis;
        }
    }
    let scale = ONE / total.max((RINGS * SPOKES) as f32);
    ((total - edge) * scale) as u32 | ((edge * scale) as u32) << 16
}

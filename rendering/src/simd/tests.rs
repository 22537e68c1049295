//! Each operation, on every level that the processor has, against plain scalar code.

use proptest::{array::uniform, prelude::*, test_runner::RngSeed};

use super::*;

macro_rules! on_every_level {
    ($simd:ident => $body:expr) => {
        for level in SimdLevel::available() {
            dispatch!(level.detect().unwrap(), $simd => $body);
        }
    };
}

/// Any float that arithmetic can produce, which leaves out signalling NaNs.
fn any_float() -> impl Strategy<Value = f32> {
    use proptest::num::f32::*;
    POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO | INFINITE | QUIET_NAN
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn bounds_win_over_nan(values in uniform::<_, 16>(any_float()), bounds in uniform::<_, 16>(any_float())) {
        let choose = |keep: fn(&f32, &f32) -> bool| -> [u32; 16] {
            std::array::from_fn(|i| if keep(&values[i], &bounds[i]) { values[i] } else { bounds[i] }.to_bits())
        };
        on_every_level!(simd => {
            let vector = f32x16::load_array(simd, values);
            assert_eq!(*at_least(vector, bounds).to_bits(), choose(f32::gt));
            assert_eq!(*at_most(vector, bounds).to_bits(), choose(f32::lt));
        });
    }

    #[test]
    fn scale_rounds_to_nearest(values: [i16; 32], fractions in uniform::<_, 32>(0..=i16::MAX)) {
        let exact = |i: usize| (f64::from(values[i]) * f64::from(fractions[i]) / 32768.0 + 0.5).floor() as i16;
        on_every_level!(simd => {
            let scaled = scale(i16x32::load_array(simd, values), i16x32::load_array(simd, fractions));
            assert_eq!(*scaled, std::array::from_fn(exact));
        });
    }

    #[test]
    fn lookups_wrap_their_indices(table: [[u32; 16]; 4], indices: [u32; 16]) {
        on_every_level!(simd => {
            let (lines, vector) = (table.map(Words), u32x16::load_array(simd, indices));
            let expected = |length| indices.map(|i| table.as_flattened()[i as usize % length]);
            assert_eq!(*lookup_16(&lines[0], vector), expected(16));
            assert_eq!(*lookup_16_low([&lines[0]], vector)[0], expected(16));
            assert_eq!(*lookup_16_low([&lines[1], &lines[0]], vector & 7)[1], expected(8));
            assert_eq!(*lookup_64(&lines, vector), expected(64));
        });
    }

    #[test]
    fn kept_lanes_are_stored_in_order(values: [u32; 16], kept: u16, at in 0..=16usize) {
        let expected: Vec<_> = [0].repeat(at).into_iter().chain(set_bits(kept.into()).map(|lane| values[lane])).collect();
        on_every_level!(simd => {
            let mut lines = [Words::default(); 2];
            store_kept(&mut lines, at, u32x16::load_array(simd, values), mask32x16::from_bitmask(simd, kept.into()));
            assert_eq!(bytemuck::cast_slice::<_, u32>(&lines)[..expected.len()], expected);
        });
    }

    #[test]
    fn squares_are_mixed_across(texels: [[u8; 4]; 128], corners in uniform::<_, 16>(0..=118u32), across in uniform::<_, 16>(0..=128u32)) {
        let mixed = |row: usize, channels: [usize; 2]| -> [i16; 32] {
            std::array::from_fn(|i| {
                let (first, weight) = (corners[i / 2] as usize + 8 * row, across[i / 2] as i16);
                let [left, right] = [0, 1].map(|column| i16::from(texels[first + column][channels[i % 2]]));
                -(left * (128 - weight) + right * weight)
            })
        };
        let words = texels.map(u32::from_le_bytes);
        on_every_level!(simd => {
            let found = Squares::new(&words).mix_across(&Words(corners), u32x16::load_array(simd, across));
            let expected = [0, 1].map(|row| [mixed(row, [0, 2]), mixed(row, [1, 3])]);
            assert_eq!(found.map(|row| row.map(|vector| *vector)), expected);
        });
    }

    #[test]
    fn records_turn_into_fields_and_back(records: [[u32; 8]; 16]) {
        let expected: [[u32; 16]; 8] = std::array::from_fn(|field| records.map(|record| record[field]));
        let lines: [[u32; 16]; 8] = bytemuck::cast(records);
        on_every_level!(simd => {
            let fields = to_fields(lines.map(|line| u32x16::load_array(simd, line)));
            assert_eq!(fields.map(|vector| *vector), expected);
            assert_eq!(to_records(fields).map(|vector| *vector), lines);
        });
    }

    #[test]
    fn rows_reduce_and_widen(values: [i16; 8]) {
        let unsigned = values.map(i16::cast_unsigned);
        on_every_level!(simd => {
            assert_eq!(smallest(u16x8::load_array(simd, unsigned)), *unsigned.iter().min().unwrap());
            assert_eq!(*widen_twice(simd, &values), std::array::from_fn(|i| i32::from(values[i % 8])));
        });
    }
}

//! What DMA moves, what it refuses, and what it counts.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use cerium_spe_sim::{Ea, EaMut, EaVec, LOCAL_STORE_BYTES, MemoryModel, Spe, Tag};

const MODELS: [MemoryModel; 2] = [MemoryModel::Direct, MemoryModel::Cell];
const TAG: Tag = Tag::new(31);

#[repr(align(16))]
struct Main([u8; 40_000]);

fn main_memory() -> Box<Main> {
    Box::new(Main(std::array::from_fn(|index| (index % 251) as u8)))
}

fn cell() -> Spe {
    Spe::new(MemoryModel::Cell)
}

/// The message that `code` panics with, if it does.
fn refusal<T>(code: impl FnOnce() -> T) -> Option<String> {
    let payload = catch_unwind(AssertUnwindSafe(code)).err()?;
    let literal = payload.downcast_ref::<&str>().map(|message| message.to_string());
    literal.or(payload.downcast_ref().cloned())
}

/// Transfers, bytes in and bytes out.
fn traffic(spe: &Spe) -> [u64; 3] {
    [spe.counters().transfers, spe.counters().bytes_in, spe.counters().bytes_out]
}

#[test]
fn an_inbox_borrows_under_direct_and_copies_under_cell() {
    let main = main_memory();
    for model in MODELS {
        let spe = Spe::new(model);
        let mut inbox = spe.inbox(32).unwrap();
        let from = Ea::new(&*main).field(|main| &main.0[..]).slice(16..48);
        assert_eq!(inbox.get(from), &main.0[16..48]);
        assert_eq!(inbox.get(from).as_ptr() == &main.0[16], model == MemoryModel::Direct);
        assert_eq!(inbox.start_get(from.slice(16..), TAG).wait(), &main.0[32..48]);
        assert_eq!(*inbox.get_one(from.at(3)), 19);
        assert_eq!(traffic(&spe), if model == MemoryModel::Cell { [4, 81, 0] } else { [0; 3] });
        let message = refusal(|| inbox.get(Ea::new(&main.0[..48])).len());
        assert_eq!(message.unwrap(), "cannot get 48 elements into an inbox for 32");
    }
}

#[test]
fn long_transfers_are_split_at_16_kb_and_timed_at_the_cells_speed() {
    let (spe, mut main) = (cell(), main_memory());
    let local = spe.alloc(38_400).unwrap();
    spe.get(local, Ea::new(&main.0[1600..]));
    spe.put(&local[..16_384], EaMut::new(&mut main.0[..]).slice(..16_384));
    assert_eq!(main.0[..16_384], main_memory().0[1600..][..16_384]);
    assert_eq!(traffic(&spe), [3 + 1, 38_400, 16_384]);
    assert_eq!(spe.counters().dma_wait, Duration::from_nanos(100 + 1500 + 100 + 640));
}

#[test]
fn only_the_cells_sizes_and_alignments_are_accepted() {
    let (spe, main) = (cell(), main_memory());
    let local = spe.alloc::<u8>(128).unwrap();
    for len in [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 40, 48] {
        for offset in [0, 1, 2, 4, 8, 16] {
            let legal = match len {
                0 => true,
                1 | 2 | 4 | 8 => offset % len == 0,
                _ => len % 16 == 0 && offset % 16 == 0,
            };
            for (here, there) in [(offset, 0), (0, offset)] {
                let from = Ea::new(&main.0[there..][..len]);
                let message = refusal(|| spe.get(&mut local[here..][..len], from));
                assert_eq!(message.is_none(), legal, "{len} bytes at {here} and {there}");
                assert!(message.is_none_or(|message| message.starts_with("illegal DMA of")));
            }
        }
    }
}

#[test]
fn the_local_side_must_be_in_this_spes_store() {
    let (spe, other, mut main) = (cell(), cell(), main_memory());
    let foreign = other.alloc::<u8>(16).unwrap();
    let messages = [
        refusal(|| spe.get(foreign, Ea::new(&main.0[..16]))),
        refusal(|| spe.put(&[0], EaMut::new(&mut main.0[..1]))),
        refusal(|| spe.put_unaligned(&[0; 3], EaMut::new(&mut main.0[..3]))),
        refusal(|| spe.append(foreign, &mut EaVec::new(&mut Vec::new()))),
        refusal(|| spe.dma(TAG).get(foreign, Ea::new(&main.0[..16])).wait().len()),
    ];
    for message in messages {
        assert!(message.unwrap().contains("not in this SPE's local store"));
    }
}

#[test]
fn vectors_grow_by_append_and_put_at() {
    for spe in MODELS.map(Spe::new) {
        let (local, mut vector) = (spe.alloc::<u64>(1).unwrap(), vec![1]);
        local[0] = 7;
        let mut ea = EaVec::new(&mut vector);
        assert_eq!((spe.append(local, &mut ea), spe.append(&[], &mut ea)), (1, 2));
        spe.put_at(local, &mut ea, 3);
        spe.put_at(local, &mut ea, 0);
        spe.put_at(&[], &mut ea, 9);
        assert_eq!(vector, [7, 7, 0, 7]);
    }
}

#[test]
fn an_unaligned_put_writes_exactly_its_bytes_and_leaves_no_scratch_behind() {
    for spe in MODELS.map(Spe::new) {
        let (local, mut main) = (spe.alloc::<u8>(5120).unwrap(), main_memory());
        local.copy_from_slice(&main.0[..5120]);
        for len in [0, 1, 3, 15, 16, 17, 100, 5000] {
            for (here, there) in (0..16).flat_map(|there| [(0, there), (5, there)]) {
                main.0.fill(255);
                spe.put_unaligned(&local[here..][..len], EaMut::new(&mut main.0[there..][..len]));
                let expected = [&[255; 16][..there], &local[here..][..len], &[255; 16]].concat();
                assert_eq!(main.0[..expected.len()], expected);
            }
        }
        spe.alloc::<u8>(LOCAL_STORE_BYTES - 5120).unwrap();
    }
}

#[test]
fn an_unaligned_put_is_split_into_legal_transfers() {
    let (spe, mut main) = (cell(), main_memory());
    spe.put_unaligned(spe.alloc(100).unwrap(), EaMut::new(&mut main.0[3..103]));
    // 1 + 4 + 8 bytes reach a boundary; then 80; then 4 + 2 + 1.
    assert_eq!(traffic(&spe), [7, 0, 100]);
}

#[test]
fn lists_gather_and_scatter() {
    for spe in MODELS.map(Spe::new) {
        let (source, mut target) = (main_memory(), main_memory());
        let places = [320..352, 0..16].map(|range| Ea::new(&source.0[range]));
        let local = spe.dma(TAG).get_list(spe.alloc(48).unwrap(), places).wait();
        spe.dma(TAG).put_list(local, target.0[..48].chunks_mut(16).rev().map(EaMut::new)).wait();
        let expected = [&source.0[0..16], &source.0[336..352], &source.0[320..336]].concat();
        assert_eq!(target.0[..48], expected);
        assert_eq!(
            traffic(&spe),
            if spe.model() == MemoryModel::Cell { [5, 48, 48] } else { [0; 3] }
        );
    }
}

#[test]
fn a_list_has_at_most_2048_elements_of_16_kb() {
    let (spe, main) = (cell(), main_memory());
    for (elements, size, legal) in [(2048, 16, true), (2049, 16, false), (1, 16_400, false)] {
        let from = Ea::new(&main.0[..elements * size]);
        let local = spe.alloc(from.len()).unwrap();
        let message = refusal(|| spe.dma(TAG).get_list(local, from.chunks(size)).wait());
        assert_eq!(message.is_some_and(|message| message.starts_with("illegal DMA list")), !legal);
    }
}

#[test]
fn a_buffer_in_flight_is_reused_only_behind_a_fence_a_barrier_or_a_wait() {
    type Prepare = fn(&Spe) -> cerium_spe_sim::Dma<'_>;
    let cases: [(Prepare, bool); 6] = [
        (|spe| spe.dma(TAG), false),
        (|spe| spe.dma(Tag::new(0)).fence(), false),
        (|spe| spe.dma(TAG).fence(), true),
        (|spe| spe.dma(TAG).barrier(), true),
        (
            |spe| {
                spe.wait_tags(TAG.mask() | 1);
                spe.dma(TAG)
            },
            true,
        ),
        (
            |spe| {
                spe.wait_tags(!TAG.mask());
                spe.dma(TAG)
            },
            false,
        ),
    ];
    for spe in MODELS.map(Spe::new) {
        for (second_command, legal) in cases {
            let mut copy = [0u64];
            let reading = spe.dma(TAG).get(spe.alloc(1).unwrap(), Ea::new(&[7u64][..]));
            let message = refusal(|| {
                second_command(&spe).put(reading, EaMut::new(&mut copy[..])).wait().len()
            });
            assert_eq!(
                message.is_some_and(|text| text.contains("has not been waited for")),
                !legal
            );
            assert_eq!(copy == [7], legal);
        }
    }
}

#[test]
#[should_panic = "a DMA tag is 0 to 31"]
fn there_are_32_tags() {
    Tag::new(32);
}

#[test]
fn only_the_direct_model_lends_main_memory() {
    let main = [1u32, 2, 3];
    let (direct, cell) = (Spe::new(MemoryModel::Direct), cell());
    assert!(std::ptr::eq(direct.borrow(Ea::new(&main[..])).unwrap(), &main[..]));
    assert_eq!(cell.borrow(Ea::new(&main[..])), None);
    assert_eq!([traffic(&direct), traffic(&cell)], [[0; 3]; 2]);
}

#[test]
fn a_gather_is_one_list_with_one_wait() {
    let main = main_memory();
    let (records, _) = main.0.as_chunks::<64>();
    for model in MODELS {
        let spe = Spe::new(model);
        let local = spe.alloc::<[u8; 64]>(4).unwrap();
        spe.gather(Ea::new(records), local.iter_mut().zip([]));
        spe.gather(Ea::new(records), local.iter_mut().zip([624, 0, 7, 7]));
        assert_eq!(local, [records[624], records[0], records[7], records[7]]);
        let (moved, nanoseconds) = match model {
            MemoryModel::Direct => ([0; 3], 0),
            MemoryModel::Cell => ([4, 256, 0], 100 + 10),
        };
        assert_eq!(traffic(&spe), moved);
        assert_eq!(spe.counters().dma_wait, Duration::from_nanos(nanoseconds));
    }
}

#[test]
fn a_gather_keeps_the_cells_rules() {
    let (spe, main) = (cell(), main_memory());
    let (bytes, triples) = (Ea::new(&main.0[..]), Ea::new(main.0.as_chunks::<3>().0));
    let list = |count| spe.gather(bytes, spe.alloc(count).unwrap().iter_mut().zip(0..));
    assert_eq!(refusal(|| list(2048)), None);
    assert!(refusal(|| list(2049)).unwrap().contains("at most 2048 elements"));
    let odd = refusal(|| spe.gather(triples, spe.alloc(1).unwrap().iter_mut().zip(0..)));
    assert!(odd.unwrap().contains("illegal DMA of 3 bytes"));
    let outside = refusal(|| spe.gather(bytes, [(&mut 0, 0)]));
    assert!(outside.unwrap().contains("not in this SPE's local store"));
}

#[test]
fn rows_land_at_any_alignment_and_leave_the_gaps_alone() {
    /// No row holds this byte.
    const GAP: u8 = 0xff;
    let shapes = [(0, 5), (1, 1), (15, 16), (64, 64), (64, 65), (127, 192), (200, 333), (256, 256)];
    for (model, streaming) in MODELS.into_iter().flat_map(|model| [(model, false), (model, true)]) {
        let spe = Spe::new(model);
        let local = spe.alloc::<u8>(3 * 256).unwrap();
        local.copy_from_slice(&main_memory().0[..3 * 256]);
        let mut main = [GAP; 1024];
        for (length, stride) in shapes {
            let rows = [0, 1, 2].map(|row| &local[row * length..][..length]);
            // Every place in a cache line.
            for start in 0..64 {
                let mut expected = [GAP; 1024];
                for (index, row) in rows.iter().enumerate() {
                    expected[start + index * stride..][..length].copy_from_slice(row);
                }
                main.fill(GAP);
                let before = spe.counters().bytes_out;
                let to = EaMut::new(&mut main[start..][..2 * stride + length]);
                spe.put_rows(&rows, to, stride, streaming);
                assert!(main == expected, "{model}, {streaming}: {length} of {stride} at {start}");
                let counted = if model == MemoryModel::Cell { 3 * length as u64 } else { 0 };
                assert_eq!(spe.counters().bytes_out - before, counted);
            }
        }
    }
}

#[test]
fn each_aligned_row_is_one_transfer_and_rows_may_not_overlap() {
    for streaming in [false, true] {
        let (spe, mut main) = (cell(), main_memory());
        let row = &*spe.alloc::<u8>(256).unwrap();
        spe.put_rows(&[row; 3], EaMut::new(&mut main.0[..]), 1024, streaming);
        assert_eq!(traffic(&spe), [3, 0, 768]);
        assert_eq!(spe.counters().dma_wait, Duration::from_nanos(3 * (100 + 10)));
        let overlap = || spe.put_rows(&[row; 2], EaMut::new(&mut main.0[..]), 255, streaming);
        assert_eq!(refusal(overlap).unwrap(), "rows are longer than their stride");
    }
}

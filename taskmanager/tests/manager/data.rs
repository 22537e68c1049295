//! Declared input and output, per-SPE memory, mailboxes and counters.

use std::time::Duration;

use cerium_taskmanager::spe_sim::Ea;
use cerium_taskmanager::{Buffer, Cause, Context, Counters, Error, MemoryModel, Placement};

use crate::{Journal, direct, manager, managers};

fn add_one(_: &Context<'_, '_>, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
    // With `+=`, since output starts as zeroes.
    output.iter_mut().zip(input).for_each(|(output, input)| *output += input + 1);
    Ok(())
}

#[repr(align(16))]
struct Aligned<const N: usize>([u8; N]);

#[test]
fn data_of_any_length_and_alignment_arrives_intact() {
    let mut random = fastrand::Rng::with_seed(1);
    let input: Vec<u8> = (0..300_000).map(|_| random.u8(..255)).collect();
    for manager in managers() {
        for len in [37, 1009, 40_001] {
            let mut output = vec![7; input.len() + 3];
            manager
                .scope(|spawner| {
                    for (input, output) in input.chunks(len).zip(output[3..].chunks_mut(len)) {
                        spawner.data_task("add one", input, output, add_one).spawn();
                    }
                })
                .unwrap();
            assert!(output[3..].iter().copied().eq(input.iter().map(|byte| byte + 1)));
            assert_eq!(output[..3], [7; 3]);
        }
    }
}

#[test]
fn the_next_input_is_read_before_a_task_runs_and_all_bytes_are_counted() {
    let manager = manager(1, MemoryModel::Cell);
    let (input, mut output) = (Aligned([0; 3 * 4096]), Aligned([0; 3 * 512]));
    let journal = Journal::new();
    manager
        .scope(|spawner| {
            for (input, output) in input.0.chunks(4096).zip(output.0.chunks_mut(512)) {
                let task = spawner.data_task("look", input, output, |cx, _, _| {
                    journal.note(cx.spe().counters().bytes_in)
                });
                task.spawn();
            }
        })
        .unwrap();
    // Since the last task ended: inputs 0 and 1, then input 2, then nothing.
    assert_eq!(journal.take(), [8192, 4096, 0]);
    let Counters { transfers, bytes_in, bytes_out, peak_local_store, .. } = manager.counters();
    assert_eq!((transfers, bytes_in, bytes_out), (6, 3 * 4096, 3 * 512));
    assert_eq!(peak_local_store, 2 * (5 + 1) * 1024);
}

#[test]
fn double_buffering_hides_all_but_the_first_read_and_the_last_write() {
    let manager = manager(1, MemoryModel::Cell);
    let (input, mut output) = (Aligned([0; 8 * 16_384]), Aligned([0; 8 * 16_384]));
    manager
        .scope(|spawner| {
            for (input, output) in input.0.chunks(16_384).zip(output.0.chunks_mut(16_384)) {
                let task = spawner.data_task("slow", input, output, |_, _, _| {
                    std::thread::sleep(Duration::from_micros(10));
                    Ok(())
                });
                task.spawn();
            }
        })
        .unwrap();
    // One transfer takes 100 + 16384 / 25.6 = 740 ns, and there are sixteen.
    assert!(manager.counters().dma_wait <= Duration::from_nanos(2 * 740));
}

#[test]
fn double_buffers_count_against_the_local_store_under_both_models() {
    for manager in managers() {
        let (input, mut output) = (vec![0; 70_000], vec![0; 70_000]);
        let outcome =
            manager.scope(|s| s.data_task("large", &input[..], &mut output[..], add_one).spawn());
        assert_eq!(
            outcome.unwrap_err().to_string(),
            "task `large`: local store overflow: 282624 bytes requested, 262144 of 262144 free"
        );
    }
}

#[test]
fn a_failed_task_does_not_disturb_its_neighbours_in_the_stream() {
    for manager in managers() {
        let mut outputs = [[0; 1]; 6];
        let outcome = manager.scope(|spawner| {
            for (input, output) in [1, 2, 3, 4, 5, 6].chunks(1).zip(&mut outputs) {
                let task =
                    spawner.data_task("picky", input, &mut output[..], |cx, input, output| {
                        assert_ne!(input, [3]);
                        add_one(cx, input, output)
                    });
                task.spawn();
            }
        });
        assert_eq!(outcome.unwrap_err().task(), Some("picky"));
        assert_eq!(outputs.as_flattened(), [2, 3, 0, 5, 6, 7]);
    }
}

#[test]
fn a_buffer_carries_data_along_a_chain() {
    for manager in managers() {
        let buffer = Buffer::from(vec![0u8; 500]);
        let last = (1..5).fold(None, |previous, step| {
            let input = buffer.region((step - 1) * 100..step * 100);
            let output = buffer.region(step * 100..(step + 1) * 100);
            let task = manager.spawner().data_task("step", input, output, add_one);
            Some(task.wait_for_all(previous).spawn())
        });
        manager.wait(last.unwrap()).unwrap();
        assert!(buffer.to_vec().unwrap().into_iter().eq((0..500).map(|index| (index / 100) as u8)));
    }
}

#[test]
fn overlapping_regions_are_an_error() {
    for manager in managers() {
        let buffer = Buffer::from(vec![0u8; 100]);
        let task =
            manager.spawner().data_task("clash", buffer.region(..60), buffer.region(40..), add_one);
        let error = manager.wait(task.spawn()).unwrap_err();
        assert!(
            matches!(error.cause(), Cause::BufferInUse(range) if *range == (40..60)),
            "{error}"
        );
        assert_eq!(buffer.to_vec().unwrap(), [0; 100]);
    }
}

#[test]
fn each_spe_keeps_its_own_resident_from_task_to_task() {
    let (manager, journal) = (direct(2), Journal::new());
    for spe in [0, 1, 1, 0, 1] {
        let visit = |cx: &Context<'_, '_>| {
            let mut visits = cx.spe().resident::<u32>()?;
            *visits += 1;
            journal.note(*visits)
        };
        manager.scope(|s| s.task("visit", visit).on(Placement::Spe(spe)).spawn()).unwrap();
    }
    assert_eq!(journal.take(), [1, 1, 2, 2, 3]);
}

#[test]
fn mail_reaches_the_spe_and_comes_back() {
    let manager = direct(2);
    let mailbox = &manager.mailboxes()[1];
    [20, 22].into_iter().try_for_each(|message| mailbox.send(message)).unwrap();
    let task = manager.spawner().task("add", |cx| {
        let mailbox = cx.spe().mailbox();
        Ok(mailbox.send(std::iter::from_fn(|| mailbox.receive()).sum())?)
    });
    manager.wait(task.on(Placement::Spe(1)).spawn()).unwrap();
    assert_eq!((mailbox.receive(), manager.mailboxes()[0].receive()), (Some(42), None));
}

#[test]
fn counters_are_summed_over_spes_and_can_be_reset() {
    let (manager, data) = (manager(3, MemoryModel::Cell), Aligned([0; 256]));
    for _ in 0..2 {
        let read = |cx: &Context<'_, '_>, _| {
            cx.spe().inbox(256)?.get(Ea::new(&data.0[..]));
            cx.spe().count_cache_lookups(3, 1);
            Ok(())
        };
        manager.scope(|spawner| spawner.iterate("read", 1000, read).spawn()).unwrap();
        let counters = manager.counters();
        let Counters { transfers, bytes_in, bytes_out, cache_hits, cache_misses, .. } = counters;
        assert_eq!([transfers, bytes_in, bytes_out], [1000, 256_000, 0]);
        assert_eq!([cache_hits, cache_misses], [3000, 1000]);
        assert_eq!(counters.dma_wait, Duration::from_nanos(110 * 1000));
        assert_eq!(counters.peak_local_store, 256);
        manager.reset_counters();
    }
}

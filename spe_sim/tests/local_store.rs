//! Scratch, residents and mailboxes, which are the same under both models.

use cerium_spe_sim::{Error, LOCAL_STORE_BYTES, MemoryModel, Spe};

fn spes() -> [Spe; 2] {
    [MemoryModel::Direct, MemoryModel::Cell].map(Spe::new)
}

#[test]
fn allocations_are_aligned_and_apart() {
    for spe in spes() {
        let buffers: Vec<_> = (1..=200).map(|len| spe.alloc::<u8>(len).unwrap()).collect();
        assert!(buffers.iter().all(|buffer| buffer.as_ptr().addr() % 64 == 0));
        assert!(buffers.windows(2).all(|pair| pair[0].as_ptr_range().end <= pair[1].as_ptr()));
    }
}

#[test]
fn the_store_holds_256_kb_until_it_is_reset() {
    for mut spe in spes() {
        for _ in 0..2 {
            spe.alloc::<u8>(LOCAL_STORE_BYTES - 64).unwrap();
            let overflow = |requested| Some(Error::Overflow { requested, available: 64 });
            assert_eq!(spe.alloc::<u32>(17).err(), overflow(68));
            assert_eq!(spe.inbox::<u32>(17).err(), overflow(68));
            assert_eq!(spe.resident::<[u32; 17]>().err(), overflow(68));
            assert_eq!(spe.alloc::<u64>(usize::MAX).err(), overflow(usize::MAX));
            spe.alloc_one::<[u8; 64]>().unwrap();
            spe.reset();
        }
        assert_eq!(spe.take_counters().unwrap().peak_local_store, LOCAL_STORE_BYTES);
        assert_eq!(spe.take_counters(), None);
    }
}

#[test]
fn a_resident_starts_zeroed_outlives_resets_and_keeps_its_room() {
    for mut spe in spes() {
        spe.alloc::<u8>(LOCAL_STORE_BYTES).unwrap().fill(9);
        spe.reset();
        spe.resident::<[u8; 1024]>().unwrap()[5] += 1;
        spe.reset();
        assert!(spe.alloc::<u8>(LOCAL_STORE_BYTES - 1023).is_err());
        spe.alloc::<u8>(LOCAL_STORE_BYTES - 1024).unwrap().fill(9);
        assert_eq!(spe.resident::<[u8; 1024]>().unwrap()[4..7], [0, 1, 0]);
    }
}

#[test]
fn a_resident_is_borrowed_once_at_a_time() {
    for spe in spes() {
        let borrowed = spe.resident::<u32>().unwrap();
        assert_eq!(spe.resident::<u32>().err(), Some(Error::ResidentBorrowed("u32")));
        assert!(spe.resident::<i32>().is_ok());
        drop(borrowed);
        assert!(spe.resident::<u32>().is_ok());
    }
}

#[test]
fn mailboxes_hold_four_inbound_and_one_outbound() {
    for spe in spes() {
        let (inside, outside) = (spe.mailbox(), spe.mailbox().other_end());
        assert_eq!((1..=5).try_for_each(|n| outside.send(n)), Err(Error::MailboxFull(4)));
        assert_eq!((6..=7).try_for_each(|n| inside.send(n)), Err(Error::MailboxFull(1)));
        assert!(std::iter::from_fn(|| inside.receive()).eq(1..=4));
        assert!(std::iter::from_fn(|| outside.receive()).eq([6]));
    }
}

#[test]
fn models_are_named_as_on_the_command_line() {
    for (name, model) in [("direct", MemoryModel::Direct), ("cell", MemoryModel::Cell)] {
        assert_eq!((name.parse(), model.to_string()), (Ok(model), name.to_owned()));
    }
    assert_eq!("ps3".parse::<MemoryModel>(), Err(Error::UnknownModel("ps3".to_owned())));
}

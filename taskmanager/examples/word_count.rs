//! Counts the lines and words of a memory-mapped file, 16 KB at a time.
//!
//! `cargo run --release -p cerium-taskmanager --example word_count -- FILE`

use std::fs::File;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::{Config, Error, MemoryModel, TaskManager};

const CHUNK_BYTES: usize = 16 * 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Counts {
    lines: usize,
    words: usize,
}

/// Counts the words that *start* in a chunk, so that one cut in two is counted once.
fn count_chunk(byte_before: u8, chunk: &[u8]) -> Counts {
    let mut counts = Counts::default();
    let mut after_space = byte_before.is_ascii_whitespace();
    for byte in chunk {
        counts.lines += usize::from(*byte == b'\n');
        counts.words += usize::from(after_space & !byte.is_ascii_whitespace());
        after_space = byte.is_ascii_whitespace();
    }
    counts
}

fn count_with_tasks(manager: &TaskManager, text: &[u8]) -> Result<Counts, Error> {
    let mut parts = vec![Counts::default(); text.len().div_ceil(CHUNK_BYTES)];
    manager.scope(|spawner| {
        let mut byte_before = b' ';
        for (chunk, part) in text.chunks(CHUNK_BYTES).zip(parts.chunks_mut(1)) {
            let task = spawner.data_task("count", chunk, part, move |_, chunk, part| {
                part[0] = count_chunk(byte_before, chunk);
                Ok(())
            });
            task.spawn();
            byte_before = chunk[chunk.len() - 1];
        }
    })?;
    Ok(Counts {
        lines: parts.iter().map(|part| part.lines).sum(),
        words: parts.iter().map(|part| part.words).sum(),
    })
}

fn count_plainly(text: &[u8]) -> Counts {
    Counts {
        lines: text.split(|&byte| byte == b'\n').count() - 1,
        words: text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count(),
    }
}

/// Counts under both memory models, and checks each against the plain answer.
fn count_and_check(text: &[u8]) -> Result<Counts, Error> {
    let expected = count_plainly(text);
    for memory in [MemoryModel::Direct, MemoryModel::Cell] {
        let manager = TaskManager::new(Config { memory, ..Config::default() })?;
        let started = Instant::now();
        let counts = count_with_tasks(&manager, text)?;
        let (time, bytes) = (started.elapsed(), manager.counters().bytes_in);
        println!("{memory:6} {counts:?} in {time:.1?}, {bytes} bytes read by DMA");
        assert_eq!(counts, expected);
    }
    Ok(expected)
}

fn count_file(path: &Path) -> Result<Counts, Box<dyn std::error::Error>> {
    let file = File::open(path)?;
    if !file.metadata()?.is_file() {
        return Err("not a regular file".into());
    }
    #[expect(unsafe_code)]
    // SAFETY: as with any mapping, we trust that nobody changes the file meanwhile.
    let text = unsafe { memmap2::Mmap::map(&file)? };
    Ok(count_and_check(&text)?)
}

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1) else {
        eprintln!("usage: word_count FILE");
        return ExitCode::FAILURE;
    };
    if let Err(error) = count_file(path.as_ref()) {
        eprintln!("{path:?}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

#[test]
fn words_cut_at_every_place_are_counted_once() {
    // 15 bytes, so that successive chunks cut the line at each of them.
    let text = "one  two\tthree\n".repeat(20_000);
    assert_eq!(count_and_check(text.as_bytes()).unwrap(), Counts { lines: 20_000, words: 60_000 });
    assert_eq!(count_and_check(b"").unwrap(), Counts::default());
}

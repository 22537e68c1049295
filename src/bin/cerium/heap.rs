//! The heap: the system's, but running out of it is an error with a message, and not an abort.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{ending, messages};

#[global_allocator]
static HEAP: Heap = Heap;
/// The size of the block that could not be had, or 0.
static REFUSED: AtomicUsize = AtomicUsize::new(0);

struct Heap;

// SAFETY: every call is passed on to the system's allocator as it is, and none unwinds.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that it needs.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above, and the block came from it.
        granted(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() { give_up(size) } else { block }
}

#[cold]
fn give_up(size: usize) -> ! {
    thread_local!(static IS_LEAVING: Cell<bool> = const { Cell::new(false) });
    if IS_LEAVING.replace(true) {
        // An exit handler has asked for memory too.
        explain();
        // SAFETY: it may be called at any time.
        unsafe { libc::_exit(libc::EXIT_FAILURE) }
    }
    ending::stop_writing();
    REFUSED.store(size, Relaxed);
    std::process::exit(libc::EXIT_FAILURE)
}

/// Call it first of all. Exit handlers run in reverse, so the message then comes after a display
/// has given the terminal back.
pub fn explain_on_exit() {
    // SAFETY: `explain` is a plain function that neither unwinds nor calls `exit`.
    unsafe { libc::atexit(explain) };
}

extern "C" fn explain() {
    if let size @ 1.. = REFUSED.load(Relaxed) {
        let (models, progress) = (ending::models_at_hand(), ending::progress());
        let megabytes = size.div_ceil(1_000_000);
        messages::last(format_args!(
            "{models}out of memory (the system refused {megabytes} MB more){progress}"
        ));
    }
}

/// Drawing one model touches most of its memory just once, and a third of the time can go in page
/// faults. With one heap that keeps what is freed, each stage reuses the pages of the one before.
/// Call it before any thread starts. It does not suit a batch, whose lanes would wait for each
/// other to allocate.
///
/// Huge pages would remove the other faults. But a virtual machine that has lent its free memory
/// back to its host must fetch each of them again, and the run then takes twice as long.
pub fn suit_one_model() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, value) in
        [(libc::M_ARENA_MAX, 1), (libc::M_MMAP_MAX, 0), (libc::M_TRIM_THRESHOLD, -1)]
    {
        // SAFETY: these say only where later blocks go, and no other thread is allocating.
        unsafe { libc::mallopt(setting, value) };
    }
}

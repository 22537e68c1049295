//! A heap for a short run, on Linux with glibc.
//!
//! Drawing one model touches most of its memory just once, and a third of the time can go in page
//! faults. With one heap that keeps what is freed, each stage reuses the pages of the one before.
//!
//! Huge pages would remove the other faults. But a virtual machine that has lent its free memory
//! back to its host must fetch each of them again, and the run then takes twice as long.

#![allow(unsafe_code)]

/// Call it before any thread starts. It does not suit a batch, whose lanes would wait for each
/// other to allocate.
pub fn suit_one_model() {
    let settings = [(libc::M_ARENA_MAX, 1), (libc::M_MMAP_MAX, 0), (libc::M_TRIM_THRESHOLD, -1)];
    for (setting, value) in settings {
        // SAFETY: these say only where later blocks go, and no other thread is allocating.
        unsafe { libc::mallopt(setting, value) };
    }
}

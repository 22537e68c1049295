//! Sets `cfg(optimized)`, under which kernels' helpers are always inlined.
//!
//! Without the optimiser, inlining them takes minutes, and makes stack frames of many megabytes.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimized");
    }
}

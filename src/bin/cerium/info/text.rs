//! A model's summary, for people to read.

use std::collections::BTreeMap;
use std::io::{self, Write};

use cerium::output::printable;
use indicatif::HumanCount;

use super::{Bounds, Node, Summary};

/// Deeper nodes are indented no further, or a long chain would take quadratic room.
const DEEPEST: usize = 40;

pub fn write(summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", printable(&summary.file))?;
    writeln!(out, "triangles: {}", HumanCount(summary.triangles))?;
    if let Some(Bounds { min, max }) = summary.bounds {
        writeln!(out, "bounds:")?;
        for (axis, (min, max)) in ['x', 'y', 'z'].into_iter().zip(min.into_iter().zip(max)) {
            // Six digits of the extent, however far from the origin it lies.
            #[expect(clippy::disallowed_methods, reason = "it reaches no pixel")]
            let decimals = (5.0 - (max - min).log10().floor()).clamp(0.0, 12.0) as usize;
            let decimals = if max > min { decimals } else { 3 };
            writeln!(
                out,
                "  {axis} {min:.decimals$} to {max:.decimals$} ({:.decimals$})",
                max - min
            )?;
        }
    }

    writeln!(out, "textures: {}", summary.textures.len())?;
    let mut sizes = BTreeMap::new();
    for texture in &summary.textures {
        *sizes.entry((texture.width, texture.height)).or_insert(0) += 1;
    }
    for ((width, height), count) in sizes.into_iter().rev() {
        writeln!(out, "  {count} of {width}x{height}")?;
    }

    writeln!(out, "cameras: {}", summary.cameras.len())?;
    for (index, camera) in summary.cameras.iter().enumerate() {
        writeln!(out, "  {index} {}: {}", name(camera.name), camera.projection)?;
    }
    writeln!(out, "animations: {}", summary.animations.len())?;
    for (index, animation) in summary.animations.iter().enumerate() {
        writeln!(out, "  {index} {}: {:.2} s", name(animation.name), animation.seconds)?;
    }

    writeln!(out, "nodes: {}", HumanCount(summary.nodes.len() as u64))?;
    // By id, with the world's at 0.
    let mut depths = vec![0];
    for node in &summary.nodes {
        let depth = DEEPEST.min(depths[node.parent.unwrap_or(0)] + 1);
        depths.push(depth);
        writeln!(out, "{}{}", "  ".repeat(depth), describe(node))?;
    }
    Ok(())
}

fn describe(node: &Node) -> String {
    let count = |count: usize, things: &str| format!("{} {things}", HumanCount(count as u64));
    let facts = [
        (node.triangles > 0).then(|| count(node.triangles, "triangles")),
        (node.instances != 1).then(|| count(node.instances, "instances")),
        node.deformed.then(|| "deformed".into()),
        node.camera.map(|projection| format!("{projection} camera")),
        node.light.map(|kind| format!("{kind} light")),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    name(node.name) + if facts.is_empty() { "" } else { ": " } + &facts
}

fn name(name: Option<&str>) -> String {
    printable(name.unwrap_or("(unnamed)"))
}

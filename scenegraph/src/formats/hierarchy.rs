//! Puts a file's nodes in depth-first order, and finds those that do not form a tree.

use anyhow::{Context, Result, ensure};

use super::limits;

/// A node's place in depth-first order.
pub(super) struct Visit {
    /// The node's index in the file.
    pub node: usize,
    /// The index of its parent's visit.
    pub parent: Option<usize>,
}

/// Visits what can be reached from `roots`, where `children[n]` lists the children of node `n`.
pub(super) fn depth_first(roots: &[usize], children: &[impl AsRef<[usize]>]) -> Result<Vec<Visit>> {
    limits::NODES.check([children.len() as u64])?;
    let mut seen = vec![false; children.len()];
    let mut visits = Vec::new();
    let mut pending: Vec<_> =
        roots.iter().rev().map(|&node| (Visit { node, parent: None }, 1)).collect();
    while let Some((visit, depth)) = pending.pop() {
        let node = visit.node;
        let below = children.get(node).with_context(|| format!("node {node} does not exist"))?;
        ensure!(!seen[node], "node {node} is its own ancestor, or is in the scene twice");
        limits::NESTING.check([depth])?;
        seen[node] = true;
        let parent = Some(visits.len());
        let below = below.as_ref().iter().rev();
        pending.extend(below.map(|&node| (Visit { node, parent }, depth + 1)));
        visits.push(visit);
    }
    Ok(visits)
}

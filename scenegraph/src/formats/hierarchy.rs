//! Puts a file's nodes in depth-first order, and finds those that do not form a tree.

use anyhow::{Context, Result, ensure};

/// A node's place in depth-first order.
pub(super) struct Visit {
    /// The node's index in the file.
    pub node: usize,
    /// The index of its parent's visit.
    pub parent: Option<usize>,
}

/// Visits what can be reached from `roots`, where `children[n]` lists the children of node `n`.
pub(super) fn depth_first(roots: &[usize], children: &[impl AsRef<[usize]>]) -> Result<Vec<Visit>> {
    let mut seen = vec![false; children.len()];
    let mut visits = Vec::new();
    let mut pending: Vec<_> =
        roots.iter().rev().map(|&node| Visit { node, parent: None }).collect();
    while let Some(visit) = pending.pop() {
        let node = visit.node;
        let below = children.get(node).with_context(|| format!("node {node} does not exist"))?;
        ensure!(!seen[node], "node {node} is its own ancestor, or is in the scene twice");
        seen[node] = true;
        let parent = Some(visits.len());
        pending.extend(below.as_ref().iter().rev().map(|&node| Visit { node, parent }));
        visits.push(visit);
    }
    Ok(visits)
}

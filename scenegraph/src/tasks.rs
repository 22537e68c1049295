//! Loops whose turns are tasks.

use cerium_taskmanager::TaskManager;

use crate::Result;

/// Calls `body` for each item, in tasks. One item is not worth a task, and is done on this thread,
/// as all are if there is no manager.
pub(crate) fn for_each<T: Send>(
    manager: Option<&TaskManager>,
    name: &'static str,
    items: Vec<T>,
    body: impl Fn(T) + Sync,
) -> Result<()> {
    match manager {
        Some(manager) if items.len() > 1 => in_tasks(manager, name, items, body)?,
        _ => items.into_iter().for_each(body),
    }
    Ok(())
}

/// As [`for_each`], with the results in the items' order.
pub(crate) fn map<T: Send, U: Send>(
    manager: Option<&TaskManager>,
    name: &'static str,
    items: impl IntoIterator<Item = T>,
    body: impl Fn(T) -> U + Sync,
) -> Result<Vec<U>> {
    let items: Vec<T> = items.into_iter().collect();
    let mut results: Vec<Option<U>> = items.iter().map(|_| None).collect();
    let turns = items.into_iter().zip(&mut results).collect();
    for_each(manager, name, turns, |(item, result)| *result = Some(body(item)))?;
    Ok(results.into_iter().flatten().collect())
}

/// Makes a task even of a lone item, so that a panic always comes back as an error.
pub(crate) fn in_tasks<T: Send>(
    manager: &TaskManager,
    name: &'static str,
    items: Vec<T>,
    body: impl Fn(T) + Sync,
) -> Result<()> {
    let body = &body;
    Ok(manager.scope(|spawner| {
        let tasks = spawner.array(name, items, move |_, item| {
            body(item);
            Ok(())
        });
        tasks.spawn();
    })?)
}

//! Figures in columns.

use std::fmt;

/// Columns of text that print side by side, each aligned to the right under its heading.
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<Vec<String>>,
}

impl Table {
    /// Adds a column on the right.
    pub fn column(mut self, heading: &str, cells: impl IntoIterator<Item = String>) -> Self {
        self.columns.push([heading.to_owned()].into_iter().chain(cells).collect());
        self
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = vec![Vec::new(); self.columns.iter().map(Vec::len).min().unwrap_or(0)];
        for cells in &self.columns {
            let width = cells.iter().map(|cell| cell.chars().count()).fold(0, usize::max);
            lines
                .iter_mut()
                .zip(cells)
                .for_each(|(line, cell)| line.push(format!("{cell:>width$}")));
        }
        lines.iter().try_for_each(|line| writeln!(f, "{}", line.join("  ")))
    }
}

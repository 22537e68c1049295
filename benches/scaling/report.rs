//! The results, as a Markdown table that grows a row at a time.

pub const HEADING: &str = "\
| case                                     |   measured |              goal | result | from
|------------------------------------------|-----------:|------------------:|--------|-----";

#[derive(Clone, Copy)]
pub enum Goal {
    AtMost(f64),
    AtLeast(f64),
}

/// Prints a row. `workings` says what the figure, or the goal, was worked out from.
pub fn print(case: &str, measured: f64, goal: Goal, unit: &str, workings: &str) {
    let (relation, bound, met) = match goal {
        Goal::AtMost(bound) => ("<=", bound, measured <= bound),
        Goal::AtLeast(bound) => (">=", bound, measured >= bound),
    };
    let (measured, goal) = (format!("{measured:.2}{unit}"), format!("{relation} {bound:.2}{unit}"));
    let result = if met { "met" } else { "missed" };
    println!("| {case:40} | {measured:>10} | {goal:>17} | {result:6} | {workings}");
}

/// Prints a row whose figure is one cost divided by another, both in `unit`.
pub fn print_ratio(case: &str, [above, below]: [f64; 2], unit: &str, goal: Goal) {
    print(case, above / below, goal, "x", &format!("{above:.2} {unit} / {below:.2} {unit}"));
}

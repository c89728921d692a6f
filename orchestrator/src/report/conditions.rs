//! What reports say about the way that each condition went.

use troupe_protocol::{AttemptResult, ConditionResult};

use super::text::Row;

pub(super) fn condition_rows(attempt: &AttemptResult) -> Vec<Row> {
    let row = |ConditionResult { line, condition, held, .. }: &ConditionResult| {
        let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        ("condition", format!("{place}{condition}: {}", if *held { "held" } else { "did not hold" }))
    };
    attempt.conditions.iter().map(row).collect()
}

//! What reports say about mocks.

use troupe_protocol::{AttemptResult, MockUse};

use super::text::{Row, counted};

/// One for each of the attempt's mocks.
pub(crate) fn mock_rows(attempt: &AttemptResult) -> Vec<Row> {
    let row = |MockUse { mock, uses, .. }: &MockUse| match uses {
        0 => ("mock", format!("{mock} (never used)")),
        uses => ("mock", format!("{mock} ({})", counted(uses, "request", "requests"))),
    };
    attempt.mocks.iter().map(row).collect()
}

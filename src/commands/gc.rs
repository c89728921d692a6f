//! `troupe gc`.

use std::time::Duration;

use troupe::batch::collect_garbage;
use troupe::report::Exit;

use super::Outcome;
use super::output::print_line;
use super::store_url::StoreUrl;

pub async fn gc(url: &StoreUrl, retention: Duration) -> Outcome {
    let removed = collect_garbage(url.open().await?.as_ref(), retention).await?;
    print_line(format!("removed batches: {}; threads: {}", removed.batches, removed.threads)).map(|()| Exit::Passed)
}

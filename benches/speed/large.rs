//! How the time of each kind of step grows with its page. Ten times the elements should take at most ten times as long.

use std::time::Instant;

use troupe::{Agent, Conversation, CreateOptions, Host, Status, Workspace};
use troupe_fixture::{RedisServer, Site};

use crate::block_on;
use crate::rounds::{Rounds, spread};

const PAGE: &str = include_str!("../../tests/product/pages/large.html");
const SIZES: [usize; 2] = [5_000, 50_000];

/// Each with the shapes of page that it is tried on.
const PASSING: [(&str, &[&str]); 14] = [
    ("Reload", &["table", "form"]),
    (r#"Click "Refresh""#, &["table", "cards", "form", "deep"]),
    (r#"Fill "Item 7" with "3""#, &["form"]),
    (r#"Fill "Note 7" with "3""#, &["form"]),
    (r#"Select "Newest" from "Order""#, &["table", "form"]),
    (r#"Verify "Item 7" is visible"#, &["table", "cards", "deep"]),
    (r#"Verify "Overdue" is not visible"#, &["table", "cards", "deep"]),
    (r#"Click "Edit" in the row "Item 7""#, &["table", "cards", "list"]),
    (r#"Click the last "Edit""#, &["list"]),
    (r#"Click "Edit" in the "Item 7" section"#, &["cards", "deep"]),
    (r#"Click "Edit" near "Item 7""#, &["list"]),
    (r#"Verify the "Price" cell in the row "Item 7" is "$7.00""#, &["table"]),
    ("Verify there are at least 600 rows", &["table", "list"]),
    (r#"Verify the "Price" column is sorted ascending"#, &["table"]),
];
const FAILING: [(&str, &[&str]); 4] = [
    (r#"Click "Refund""#, &["table", "cards", "form", "deep"]),
    (r#"Fill "Discount" with "3""#, &["form"]),
    (r#"Verify "Overdue" is visible"#, &["table"]),
    (r#"Click "Edit""#, &["table", "list"]),
];

/// Of the whole step, with its checkpoint, on a page that has just loaded. One that must fail gets a single try.
async fn seconds(host: &Host, address: &str, step: &str, passes: bool) -> f64 {
    let mut options = CreateOptions::default();
    options.settings.step_timeout_ms = if passes { 60_000 } else { 1 };
    let workspace = Workspace::temporary().expect("a folder");
    let mut conversation = Conversation::create(host, Agent::new(), workspace, options).await.expect("a thread");
    conversation.send_message(&format!("Go to {address} within 60 seconds")).await.expect("a message");
    assert_eq!(conversation.run().await.expect("a run"), Status::Success, "{address}");
    let began = Instant::now();
    conversation.send_message(step).await.expect("a message");
    assert_eq!(conversation.run().await.expect("a run") == Status::Success, passes, "{step} at {address}");
    let seconds = began.elapsed().as_secs_f64();
    conversation.close().await.expect("the thread is let go");
    seconds
}

pub fn growth(rounds: Rounds) {
    let (redis, site) = (RedisServer::start(), Site::start());
    site.page("/large", PAGE);
    block_on(async {
        let host = Host::open(&redis.url()).await.expect("the store");
        let steps = PASSING.iter().map(|step| (step, true)).chain(FAILING.iter().map(|step| (step, false)));
        for ((step, shapes), passes) in steps {
            for shape in *shapes {
                let [small, large] = SIZES.map(|size| format!("{}/large?shape={shape}&elements={size}", site.url()));
                let mut times = Vec::new();
                for _ in 0..rounds.0 {
                    times
                        .push((seconds(&host, &small, step, passes).await, seconds(&host, &large, step, passes).await));
                }
                println!(
                    "{step}{}, {shape}: {} s on {} elements, {} times as long as on {}",
                    if passes { "" } else { " (fails)" },
                    spread(times.iter().map(|(_, large)| *large)),
                    SIZES[1],
                    spread(times.iter().map(|(small, large)| large / small)),
                    SIZES[0],
                );
            }
        }
        host.browsers.kill();
    });
}

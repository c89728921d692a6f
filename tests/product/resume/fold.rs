//! The fold of the stored log is the live state, whatever is done to a conversation.

use troupe::{Agent, Conversation, Host, Interruption, RestoreOptions, Status, Workspace};
use troupe_protocol::{Event, RunSettings, ThreadState};

use super::stage::Stage;
use crate::support::patient_options;

const MESSAGES: [&str; 8] = [
    "Go to /people",
    "Go to /todo",
    "Go to /register",
    r#"Fill "Name" with "Zoë ☕""#,
    r#"Click "Delete" in the row "Bob""#,
    "Submit form",
    r#"Verify "3 people" is visible"#,
    "Do something that needs a model",
];

#[test]
fn the_fold_of_the_stored_log_equals_the_live_state_after_every_event() {
    let stage = Stage::new();
    let (host, workspace) = (Host::new(stage.store.clone()), || Workspace::temporary().unwrap());
    let mut kinds = std::collections::BTreeSet::new();
    for seed in 0..4 {
        stage.runtime.block_on(async {
            let (mut random, options) = (fastrand::Rng::with_seed(seed), patient_options(stage.site.url()));
            let mut hurried = RestoreOptions::default();
            hurried.settings = Some(RunSettings { step_timeout_ms: 500, ..options.settings.clone() });
            let mut live = Conversation::create(&host, Agent::new(), workspace(), options).await.unwrap();
            let thread = live.thread_id().clone();
            for text in ["Go to /register", "Submit form"] {
                live.send_message(text).await.unwrap();
            }
            // These must pass, so that there is a write. Many later steps wait in vain, and may end in any way.
            assert_eq!(live.run().await.unwrap(), Status::Success);
            live.close().await.unwrap();
            live = Conversation::restore(&host, &thread, Agent::new(), workspace(), hurried).await.unwrap();
            let (mut stored_fold, mut live_fold) = (ThreadState::default(), ThreadState::default());
            for _ in 0..40 {
                match random.u8(..12) {
                    0..3 => live.send_message(random.choice(MESSAGES).unwrap()).await.unwrap(),
                    3 => live.workspace().write("notes.txt", &[random.u8(..)]).await.unwrap(),
                    4 => {
                        live.close().await.unwrap();
                        let options = RestoreOptions::default();
                        live = Conversation::restore(&host, &thread, Agent::new(), workspace(), options).await.unwrap();
                    }
                    5 => live.control().interrupt(Interruption::Stop),
                    _ => drop(live.run_steps(random.usize(..2)).await.unwrap()),
                }
                // One call can add several events, so the states between them are compared too.
                let (stored, stop) = Event::decode_log(&stage.store.events(&thread, 0).await.unwrap());
                assert_eq!((stop, stored.len()), (None, live.events().len()), "seed {seed}");
                for (stored, own) in stored.iter().zip(live.events()).skip(stored_fold.len as usize) {
                    stored_fold.apply(stored);
                    live_fold.apply(&own);
                    assert_eq!(stored_fold, live_fold, "seed {seed}");
                    kinds.insert(stored.kind());
                }
                assert_eq!(ThreadState::fold(&stored), live.state(), "seed {seed}");
            }
            live.close().await.unwrap();
        });
    }
    host.browsers.kill();
    let all =
        ["action", "checkpoint", "message", "observation", "resumed", "started", "step_ended", "verdict", "write"];
    assert_eq!(Vec::from_iter(kinds), all);
}

//! A test with two users goes on with the state of both, wherever its worker is killed.

use serde_json::json;
use troupe_protocol::Verdict;

use super::stage::{Stage, assert_resumed_in_place, first_thread, verdicts};
use super::victim::{Point, die_at};
use crate::support::wait_until;

/// It tells whom the browser is signed in as, and sends a note in that name.
const DESK: &str = r#"<p id=who></p><label>Note <input id=note></label><button id=send>Send</button><script>
    const name = document.cookie.slice(4);
    who.append(`Desk of ${name}`);
    send.onclick = async () => {
        await fetch(`/notes/${location.search.slice(1)}-${name}-${note.value}`, { method: 'POST' });
        location.search += '&sent';
    };
    if (location.search.endsWith('sent')) who.append('. Note sent');
</script>"#;

#[test]
fn a_kill_at_any_step_of_two_users_doubles_no_write() {
    let stage = Stage::new();
    stage.site.page("/desk", DESK);
    let steps = |test: usize| {
        json!([
            format!(r#"Set the cookie "who" to "ada" and go to /desk?{test}"#),
            r#"Fill "Note" with "hi""#,
            r#"Switch to user "bob""#,
            format!(r#"Set the cookie "who" to "bob" and go to /desk?{test}"#),
            r#"Click "Send""#,
            r#"Verify "Note sent" is visible within 8 seconds"#,
            r#"Switch to user "default""#,
            r#"Click "Send""#,
            r#"Verify "Note sent" is visible within 8 seconds"#,
        ])
    };
    // Each step is killed once it has run and before the log says so, and the last also before it runs.
    let mut points: Vec<Point> = (0..8).map(Point::unobserved).collect();
    points.push(Point::before_step(8));
    let notes = |test| [format!("/notes/{test}-bob-"), format!("/notes/{test}-ada-hi")];
    (0..points.len()).flat_map(notes).for_each(|path| stage.site.page(&path, ""));
    let tests = (0..points.len()).map(|test| json!({"steps": steps(test), "restart": false}));
    let batch = stage.submit(tests.collect());
    die_at(&stage, &batch, &points);

    let _survivor = stage.worker(points.len(), "1m");
    for (place, test) in stage.results(&batch).iter().enumerate() {
        let sent = notes(place).map(|path| stage.site.count(&format!("POST {path}")));
        assert_eq!(stage.writes(&test.attempts[0].thread_id).len(), sent.iter().sum::<usize>(), "{test:#?}");
        if [4, 7].contains(&place) {
            // The click's write was sent, and its answer lost.
            assert_eq!((verdicts(test), sent), (vec![Verdict::Error], [1, usize::from(place == 7)]), "{test:#?}");
            assert!(test.attempts[0].failure.as_ref().unwrap().message.contains("outcome unknown"), "{test:#?}");
        } else {
            assert_resumed_in_place(test);
            assert_eq!(sent, [1, 1], "{test:#?}");
        }
    }
}

#[test]
fn a_write_of_a_page_in_the_background_is_logged_as_its_own_users_and_not_sent_again() {
    let stage = Stage::new();
    stage.site.page("/saved", "");
    let when = |path: &str, script: &str| {
        format!(
            "<p id=p>Draft</p><script>let done; setInterval(async () => {{ \
             if ((await fetch('{path}')).ok && !done) {{ done = true; {script} }} }}, 200)</script>"
        )
    };
    stage.site.page("/draft", &when("/go", "fetch('/saved', { method: 'POST' })"));
    stage.site.page("/other", &when("/done", "p.after('Done')"));
    let steps = [
        "Go to /draft",
        r#"Switch to user "bob""#,
        "Go to /other",
        r#"Verify "Done" is visible"#,
        r#"Switch to user "default""#,
        r#"Verify "Draft" is visible"#,
    ];
    let batch = stage.submit(json!([{"steps": steps, "restart": false}]));
    std::thread::scope(|scope| {
        scope.spawn(|| die_at(&stage, &batch, &[Point::before_step(4)]));
        wait_until("bob is the current user", || stage.has_reached(&first_thread(&batch), 2));
        stage.site.page("/go", "");
        wait_until("the draft is saved", || stage.site.count("POST /saved") == 1);
        stage.site.page("/done", "");
    });
    let test = &stage.finish(&batch)[0];
    let log = stage.project.events(&test.attempts[0].thread_id);
    let of_kind = |kind: &'static str| log.iter().filter(move |event| event["kind"] == kind);
    let owners: Vec<_> = of_kind("write").map(|write| &write["action"]).collect();
    assert_eq!(owners, [&of_kind("action").next().unwrap()["seq"]]);
    assert_eq!((stage.site.count("GET /draft"), stage.site.count("POST /saved")), (2, 1));
}

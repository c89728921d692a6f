//! The worker is killed around each step's request, and no attempt sends one twice.

use serde_json::json;
use troupe_protocol::Verdict;

use super::stage::{Stage, assert_resumed_in_place, verdicts};
use super::victim::{Point, die_at};
use crate::requests::Api;
use crate::support::{assert_mentions, failure};

#[test]
fn a_kill_at_any_write_to_the_store_doubles_no_request() {
    let (stage, api) = (Stage::new(), Api::start());
    let steps = |case: usize| {
        let url = |name: &str| format!("{}/{case}/{name}", api.url());
        [
            format!("Send POST {}?cookie=sid%3D7", url("login")),
            format!(r#"Send POST {} with {{"id": 5}}"#, url("order")),
            r#"Remember the response at "$.json.id" as id"#.to_owned(),
            format!("Send GET {}", url("list")),
            format!("Send DELETE {}", url("${id}")),
        ]
    };
    // Five actions, three writes, the verdict and the result.
    let points: Vec<Point> = (0..10).flat_map(|nth| [false, true].map(|after| Point::write(nth, after))).collect();
    let batch = stage.submit((0..points.len()).map(|case| json!({"steps": steps(case), "restart": false})).collect());
    die_at(&stage, &batch, &points);

    let mut doubts = Vec::new();
    for (case, test) in stage.finish(&batch).iter().enumerate() {
        let sent = ["login", "order", "5"].map(|name| api.received(&format!("/{case}/{name}")));
        let logged = stage.writes(&test.attempts[0].thread_id).len();
        assert!(sent.iter().all(|sent| sent.len() <= 1) && sent.concat().len() <= logged, "{sent:#?} {test:#?}");
        match verdicts(test)[..] {
            [Verdict::Passed] => assert!(sent.concat().len() == 3 && sent[2][0]["headers"]["cookie"] == "sid=7"),
            [Verdict::Error] => {
                assert_mentions(&failure(test).message, &["an interruption"]);
                doubts.push(case);
            }
            _ => panic!("{test:#?}"),
        }
    }
    // Each write is in doubt from its event until its observation, and the response until it has been read.
    assert_eq!(doubts, [3, 4, 7, 8, 9, 10, 15, 16]);
}

#[test]
fn a_rebuilt_page_has_the_cookies_of_requests_and_sends_none_again() {
    let (stage, api) = (Stage::new(), Api::start());
    let steps = |case: usize| {
        [
            format!("Send POST {}/first{case}?cookie=sid%3D7", api.url()),
            format!("Go to {}/page", api.url()),
            r#"Fill "Note" with "Hi""#.to_owned(),
            format!("Send GET {}/read{case}", api.url()),
            format!("Send POST {}/second{case}", api.url()),
            r#"Verify "Note" has value "Hi""#.to_owned(),
            r#"Verify the HTML contains "sid=7""#.to_owned(),
        ]
    };
    let kills = [1, 4, 5];
    let batch = stage.submit(kills.iter().map(|case| json!({"steps": steps(*case)})).collect());
    die_at(&stage, &batch, &kills.map(Point::before_step));
    stage.finish(&batch).iter().for_each(assert_resumed_in_place);
    for case in kills {
        assert_eq!(["first", "read", "second"].map(|name| api.received(&format!("/{name}{case}")).len()), [1; 3]);
    }
}

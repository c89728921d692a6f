use serde_json::{Value, json};
use troupe_browser::Observed;
use troupe_protocol::{Definition, PhraseLayer, Phrases, StepSpec};

use super::{Phrasing, Transcript};
use crate::Secrets;

fn transcript(known: &[(&str, &str)]) -> Transcript {
    let known: Secrets = known.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect();
    Transcript::new("http://shop.test/login", Some("http://shop.test".to_owned()), known, true)
}

fn gesture(transcript: &mut Transcript, id: &str, name: &str, mut deed: Value) {
    deed["id"] = id.into();
    deed["naming"] = json!({"target": {"text": name}, "scopes": [], "want": "any", "rank": 0, "place": 1});
    deed["before"] = json!({"text": "Sign in", "candidates": [], "hasStored": false});
    transcript.observe(Observed::Gesture(serde_json::from_value(deed).unwrap())).unwrap();
}

fn fill(value: &str, is_password: bool) -> Value {
    json!({"kind": "fill", "value": value, "isPassword": is_password})
}

fn write_and_see(transcript: &mut Transcript, notice: &str) {
    let words = json!({"text": notice, "candidates": [{"text": notice, "kind": "notice"}], "hasStored": false});
    transcript.observe(Observed::Wrote).unwrap();
    transcript.observe(Observed::AtRest(serde_json::from_value(words).unwrap())).unwrap();
}

fn lines(transcript: &Transcript, phrases: &[(&str, &[&str])]) -> Vec<String> {
    let (mut all, mut layer) = (Phrases::default(), PhraseLayer::default());
    for (wording, steps) in phrases {
        let steps = steps.iter().map(|text| StepSpec { text: (*text).to_owned(), ..StepSpec::default() }).collect();
        layer.phrases.push(Definition::new((*wording).to_owned(), steps, "phrases.yaml".to_owned(), 1));
    }
    (all.layers, all.suites) = (vec![layer], [("a.yaml".to_owned(), vec![0])].into());
    transcript.lines(&mut Phrasing::new(all, "a.yaml")).into_iter().map(|line| line.text).collect()
}

#[test]
fn a_password_gets_a_free_name_and_is_taken_out_of_earlier_and_later_steps() {
    let mut own = transcript(&[("PASSWORD", "another one")]);
    gesture(&mut own, "1", "Hint", fill("it is tulip-garden", false));
    gesture(&mut own, "2", "Password", fill("mistyped-one", true));
    gesture(&mut own, "3", "Password", fill("tulip-garden", true));
    gesture(&mut own, "4", "Again", fill("another one", true));
    gesture(&mut own, "5", "Forget mistyped-one", json!({"kind": "click"}));
    write_and_see(&mut own, "Your password is tulip-garden");
    let expected = [
        "Go to /login",
        r#"Fill "Hint" with "it is ${secret.PASSWORD_2}""#,
        r#"Fill "Password" with "${secret.PASSWORD_2}""#,
        r#"Fill "Again" with "${secret.PASSWORD}""#,
        r#"Click "Forget ${secret.PASSWORD_3}""#,
    ];
    assert_eq!(lines(&own, &[]), expected);
}

#[test]
fn what_is_being_typed_is_not_written_until_it_is_finished() {
    let mut own = transcript(&[]);
    gesture(&mut own, "1", "Token", json!({"kind": "fill", "value": "half", "isPassword": false, "isOpen": true}));
    assert_eq!(lines(&own, &[]), ["Go to /login"]);
    own.close();
    assert_eq!(lines(&own, &[]), ["Go to /login", r#"Fill "Token" with "half""#]);
}

#[test]
fn the_start_of_a_password_or_a_very_short_one_is_not_taken_out_of_other_words() {
    let mut own = transcript(&[]);
    gesture(&mut own, "1", "PIN", json!({"kind": "fill", "value": "logi", "isPassword": true, "isOpen": true}));
    assert_eq!(lines(&own, &[]), ["Go to /login"]);
    gesture(&mut own, "1", "PIN", fill("lo", true));
    assert_eq!(lines(&own, &[]), ["Go to /login", r#"Fill "PIN" with "${secret.PIN}""#]);
}

#[test]
fn a_proposed_check_can_be_dropped_and_a_step_taken_back() {
    let mut own = transcript(&[]);
    gesture(&mut own, "1", "Save", json!({"kind": "click"}));
    write_and_see(&mut own, "Saved");
    gesture(&mut own, "2", "Close", json!({"kind": "click"}));
    assert_eq!(lines(&own, &[])[1..], [r#"Click "Save""#, r#"Verify "Saved" is visible"#, r#"Click "Close""#]);
    own.drop_proposals();
    own.undo();
    assert_eq!(lines(&own, &[])[1..], [r#"Click "Save""#]);
}

#[test]
fn the_longest_phrase_that_stands_for_the_steps_is_written_and_no_other() {
    let mut own = transcript(&[]);
    gesture(&mut own, "1", "Email", fill("ada@shop.test", false));
    gesture(&mut own, "2", "Sign in", json!({"kind": "click", "role": "button"}));
    write_and_see(&mut own, "Welcome back");
    let steps =
        |last| ["Go to /login", r#"Fill "Email" with "${user}@shop.test""#, r#"Click the "Sign in" button"#, last];
    let (fitting, other) = (steps(r#"Verify "Welcome" is visible"#), steps(r#"Verify "Admin" is visible"#));
    let phrases: [(&str, &[&str]); 3] = [
        ("I open/view the login page", &["Go to /login"]),
        ("I am the admin {user}", &other),
        ("I sign/log in (again) as {user}", &fitting),
    ];
    let check = r#"Verify "Welcome back" is visible"#;
    assert_eq!(lines(&own, &phrases), [r#"I sign in as "ada""#, check]);
    let direct = ["I open the login page", r#"Fill "Email" with "ada@shop.test""#, r#"Click "Sign in""#, check];
    assert_eq!(lines(&own, &phrases[..2]), direct);
}

#[test]
fn a_password_that_is_taken_back_while_it_is_typed_stays_hidden() {
    let mut own = transcript(&[]);
    gesture(&mut own, "1", "PIN", json!({"kind": "fill", "value": "tulip", "isPassword": true, "isOpen": true}));
    own.undo();
    gesture(&mut own, "2", "Forget tulip", json!({"kind": "click"}));
    assert_eq!(lines(&own, &[])[1..], [r#"Click "Forget ${secret.PIN}""#]);
}

//! Targets are found as a person finds them, and never guessed.

use crate::cases::Cases;

const CLICK: &str = r#"Click "Save""#;
const RIGHT: &str = r#"Verify "Right" is visible"#;

/// `{right}` marks the element that must get the click.
fn page(body: &str) -> String {
    body.replace("{right}", r#"onclick="say('Right')""#)
}

#[test]
fn a_target_is_found_by_name_label_placeholder_or_text() {
    let mut cases = Cases::new();
    for (name, body) in [
        ("a link", "<a href=# {right}>Save</a>"),
        ("an input's value", "<input type=button value=Save {right}>"),
        ("aria-label", "<button aria-label=Save {right}>+</button>"),
        ("aria-labelledby", "<span id=l>Save</span><button aria-labelledby=l {right}>+</button>"),
        ("an image's text", "<button {right}><img alt=Save width=20 height=20></button>"),
        ("a clickable div", "<div {right}>Save</div>"),
        ("part of a name", "<button {right}>Save changes</button>"),
    ] {
        cases.passes(name, &page(body), &[CLICK, RIGHT]);
    }
    let folded = page("<button {right}>\n Save&nbsp;<b>all</b>\n\t files </button>");
    cases.passes("folded white space", &folded, &[r#"Click "Save all files""#, RIGHT]);
    for (name, body) in [
        ("a label beside", "<label for=c>City</label><input id=c>"),
        ("a label around", "<label>City <input></label>"),
        ("a placeholder", "<input placeholder=City>"),
    ] {
        cases.passes(name, body, &[r#"Fill "City" with "Oslo""#, r#"Verify "City" has value "Oslo""#]);
    }
    cases.check();
}

#[test]
fn a_name_that_is_one_slip_away_is_the_first_that_a_miss_offers() {
    let mut cases = Cases::new();
    let body =
        ["Create", "Combat", "Carrot cake", "Casting", "Cart"].map(|name| format!("<button>{name}</button>")).concat();
    for slip in ["Crat", "Cat", "Carrt", "Cast"] {
        cases.fails(slip, &body, &[&format!(r#"Click "{slip}""#)], &[r#"nearest: button "Cart""#]);
    }
    cases.check();
}

#[test]
fn the_best_match_wins_and_one_thing_counts_once() {
    let mut cases = Cases::new();
    for (name, body) in [
        ("exact beats partial", "<button>Save as</button><button {right}>Save</button><button>Save all</button>"),
        ("a control beats text", "<h1>Save</h1><button {right}>Save</button><p>Save</p>"),
        ("nested matches", "<div><a href=# {right}><span><b>Save</b></span></a></div>"),
        ("a label and its control", "<label for=s>Save</label><input id=s type=checkbox {right}>"),
        ("a hidden twin", "<button hidden>Save</button><button {right}>Save</button>"),
    ] {
        cases.passes(name, &page(body), &[CLICK, RIGHT]);
    }
    let roles = page("<a href=#>Save</a><button {right}>Save</button>");
    cases.passes("a role", &roles, &[r#"Click the "Save" button"#, RIGHT]);
    let three = page("<button>Save</button><button {right}>Save</button><button>Save</button>");
    cases.passes("a position", &three, &[r#"Click the second "Save""#, RIGHT]);
    cases.passes(
        "a row",
        "",
        &[
            "Go to /people",
            r#"Click "Delete" in the row "Bob""#,
            r#"Verify "Bob" is not visible"#,
            r#"Verify "2 people" is visible"#,
        ],
    );
    cases.check();
}

#[test]
fn a_doubled_or_missing_target_fails_with_the_candidates() {
    let mut cases = Cases::new();
    cases.fails("two equal", "<button>Save</button><button>Save</button>", &[CLICK], &["2 ", "Save"]);
    let partial = "<button>Save draft</button><button>Save copy</button>";
    cases.fails("two partial", partial, &[CLICK], &["Save draft", "Save copy"]);
    cases.fails("none", "<button>Submit order</button>", &[r#"Click "Submit ordre""#], &["Submit order"]);
    cases.fails("no second", "<button>Save</button>", &[r#"Click the second "Save""#], &["Save"]);
    cases.fails("another role", "<a href=#>Save</a>", &[r#"Click the "Save" button"#], &["Save"]);
    cases.fails("no such row", "", &["Go to /people", r#"Click "Delete" in the row "Dave""#], &["Dave"]);
    cases.check();
    assert_eq!(cases.site.count("POST /people/delete"), 0);
}

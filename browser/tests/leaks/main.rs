//! A test finds nothing of the one that had its tab before, and does find it once a safeguard is taken out.

mod stage;

use futures::StreamExt;
use troupe_browser::{Objection, Safeguards, Wipe};

use stage::{Outcome, Stage};

/// Each place is named as in `places.js`, under the wipes without which it leaks.
const WIPED: &[(&[Wipe], &[&str])] = &[
    (&[Wipe::Connections], &["open connection"]),
    (&[Wipe::Cookies], &["cookie of a redirect"]),
    (&[Wipe::Cookies, Wipe::SiteData], &["cookie", "partitioned cookie"]),
    (&[Wipe::SiteData], &["IndexedDB", "Cache Storage", "private files", "bucket"]),
    (&[Wipe::WebStorage, Wipe::SiteData], &["local storage", "session storage"]),
    (&[Wipe::WebStorage, Wipe::SiteData], &["storage of the only origin"]),
    (&[Wipe::WindowName], &["window.name"]),
    (&[Wipe::WindowBounds], &["window bounds"]),
    (&[Wipe::History], &["history"]),
    (&[Wipe::Pointer], &["pointer"]),
    (&[Wipe::Caches], &["cached response", "cached script", "ETag", "permanent redirect", "preflight"]),
    (&[Wipe::Permissions], &["permission"]),
    // With it stays all that the last test set up, the answering of its requests first of all.
    (&[Wipe::Channel], &["interception"]),
];

/// These end with their page, their channel or their session, and need no wipe of their own.
const NEVER_HANDED_ON: &[&str] = &[
    "lock",
    "shared worker",
    "referrer",
    "last words",
    "clipboard",
    "colour scheme",
    "window size",
    "clock",
    "mock",
    "offline",
];

/// Each place, with the objection and the wipes without which its context is kept and it leaks.
const DISCARDED: &[(&str, Option<Objection>, &[Wipe])] = &[
    ("service worker", Some(Objection::ServiceWorker), &[Wipe::Workers, Wipe::SiteData]),
    ("lasting worker", None, &[Wipe::Workers]),
    ("popup", Some(Objection::SecondTab), &[Wipe::Workers, Wipe::SiteData]),
    ("storage of a frame", Some(Objection::ForeignFrame), &[]),
    ("HTTP login", Some(Objection::HttpLogin), &[]),
    ("client hints", Some(Objection::LastingHeader), &[]),
];

/// These leave nothing that a page could look for, so it is only shown that the objection is what discards.
const DISCARDED_IN_DOUBT: &[(&str, Objection)] =
    &[("download", Objection::Download), ("delayed request", Objection::HeldRequest)];

struct Case {
    places: Vec<&'static str>,
    safeguards: Safeguards,
    is_kept: bool,
    /// All the places, or else none.
    leaks: bool,
}

fn without(wipes: &[Wipe], objection: Option<Objection>) -> Safeguards {
    let mut safeguards = Safeguards { overruled: Vec::from_iter(objection), ..Safeguards::default() };
    safeguards.wipes.retain(|wipe| !wipes.contains(wipe));
    safeguards
}

fn cases() -> Vec<Case> {
    let case = |places: &[_], safeguards, is_kept, leaks| Case { places: places.to_vec(), safeguards, is_kept, leaks };
    let everything: Vec<&str> = WIPED.iter().flat_map(|(_, places)| *places).chain(NEVER_HANDED_ON).copied().collect();
    let mut cases = vec![
        case(&everything, Safeguards::default(), true, false),
        // Apart from the others, since a page that is offline sends nothing anyway.
        case(&["last words", "open connection"], Safeguards::default(), true, false),
        // With one origin, storage is cleared in the test's own page.
        case(&["storage of the only origin"], without(&[Wipe::SiteData], None), true, false),
        // Here nothing else makes the cache be emptied.
        case(&["HSTS"], Safeguards::default(), true, false),
        case(&["HSTS"], without(&[Wipe::Caches], None), true, true),
        case(&["cached script"], Safeguards::default(), true, false),
        case(&["preflight"], Safeguards::default(), true, false),
        // The one thing that is meant to be handed on.
        case(&["public script"], Safeguards::default(), true, true),
    ];
    cases.extend(WIPED.iter().map(|(wipes, places)| case(places, without(wipes, None), true, true)));
    for (place, objection, wipes) in DISCARDED {
        cases.push(case(&[*place], without(if objection.is_some() { wipes } else { &[] }, None), false, false));
        cases.push(case(&[*place], without(wipes, *objection), true, true));
    }
    for (place, objection) in DISCARDED_IN_DOUBT {
        cases.push(case(&[*place], Safeguards::default(), false, false));
        cases.push(case(&[*place], without(&[], Some(*objection)), true, false));
    }
    cases
}

async fn fault_of(stage: &Stage, Case { places, safeguards, is_kept, leaks }: Case) -> Option<String> {
    let is_right = |Outcome { is_kept: was_kept, found }: &Outcome| {
        let has_all = places.iter().all(|place| found.iter().any(|own| own == place));
        *was_kept == is_kept && if leaks { has_all } else { found.is_empty() }
    };
    let mut outcome = stage.pair(&places, &safeguards).await;
    // A busy machine can make a wipe too slow, or hide a leak from a look. A leak that was found is never excused.
    for _ in 0..2 {
        if !is_right(&outcome) && is_kept && (leaks || outcome.found.is_empty()) {
            outcome = stage.pair(&places, &safeguards).await;
        }
    }
    println!("{places:?}, kept {is_kept}, leaks {leaks}: {outcome:?}");
    (!is_right(&outcome))
        .then(|| format!("{places:?}: {outcome:?}, but expected kept {is_kept} and leaks {leaks}; {safeguards:?}"))
}

#[tokio::test(flavor = "multi_thread")]
async fn no_place_leaks_and_each_does_without_its_safeguard() {
    let stage = Stage::start();
    let faults = futures::stream::iter(cases()).map(|case| fault_of(&stage, case)).buffer_unordered(3);
    let faults: Vec<String> = faults.collect::<Vec<_>>().await.into_iter().flatten().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

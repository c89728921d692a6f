//! The clock, the position, permissions and the colour scheme, as a page sees them.

use serde_json::json;
use troupe_fixture::Site;

use crate::support::{Project, TIME_TO_PASS};

pub const DESK: &str = r#"<p id=time></p><p id=session>Active</p><p id=ticks></p><p id=shade></p><p id=out></p><script>
    const day = new Intl.DateTimeFormat('sv', {dateStyle: 'short'});
    const draw = () => time.textContent =
        `Local ${day.format()} hour ${new Date().getHours()}, UTC hour ${new Date(Date.now()).getUTCHours()}`;
    let count = 0;
    draw();
    setInterval(draw, 1000);
    setInterval(() => ticks.textContent = `${++count} ticks`, 3600e3);
    setTimeout(() => session.textContent = 'Expired', 2.5 * 3600e3);
    clearTimeout(setTimeout(() => document.body.textContent = 'Cancelled', 60e3));
    const dark = matchMedia('(prefers-color-scheme: dark)');
    (dark.onchange = () => shade.textContent = dark.matches ? 'Night' : 'Day')();
    const say = (text) => out.textContent = text;
    </script><button onclick="navigator.geolocation.getCurrentPosition(
        ({coords}) => say(`At ${coords.latitude} by ${coords.longitude}`), () => say('Nowhere'))">Locate</button>
    <button onclick="navigator.permissions.query({name: 'notifications'}).then(({state}) => say(state))">Notify</button>
    <button onclick="new Worker('/year.js').onmessage = ({data}) => say(`Worker in ${data}`)">Work</button>
    <button onclick="setTimeout(() => say('Late error'), 300)">Save</button><a href=/desk target=_blank>Another</a>
    <button onclick="window.open('/desk')">Pop up</button>"#;

#[test]
fn a_page_has_the_time_and_the_place_that_it_is_given() {
    let (project, site) = (Project::new(), Site::start());
    site.page("/desk", DESK);
    site.page("/year.js", "postMessage(new Date().getFullYear())");
    site.page("/framed", &format!("<iframe src='{}/desk'></iframe>", site.url().replace("127.0.0.1", "localhost")));
    let time = [
        "Set the clock to 2031-03-14 9:00",
        "Go to /desk",
        r#"Verify "Local 2031-03-14 hour 9, UTC hour 0" is visible"#,
        "Advance the clock by 2 hours",
        r#"Verify "2 ticks" is visible"#,
        r#"Verify "Active" is visible"#,
        "Advance the clock by 30 minutes",
        r#"Verify "Expired" is visible"#,
        r#"Click "Work""#,
        r#"Verify "Worker in 2031" is visible"#,
        r#"Click "Another""#,
        r#"Verify "Local 2031-03-14 hour 11" is visible"#,
        r#"Click "Pop up""#,
        r#"Verify "Local 2031-03-14 hour 11" is visible"#,
        "Advance the clock by 1 minute",
        r#"Verify "Active" is visible"#,
        "Go to /framed",
        "Advance the clock by 3 hours",
        r#"Verify "Expired" is visible"#,
        "Set the clock to 1999-12-31 12:00 UTC",
        r#"Verify "Local 1999-12-31 hour 21" is visible"#,
    ];
    let place = [
        "Go to /desk",
        r#"Click "Locate""#,
        r#"Verify "Nowhere" is visible"#,
        "Set the position to 48.5, -2.25",
        r#"Click "Locate""#,
        r#"Verify "At 48.5 by -2.25" is visible"#,
        r#"Deny the "geolocation" permission"#,
        r#"Click "Locate""#,
        r#"Verify "Nowhere" is visible"#,
        r#"Grant the "notifications" permission"#,
        r#"Click "Notify""#,
        r#"Verify "granted" is visible"#,
        "Grant the camera permission",
        "Grant the microphone permission",
        "Deny the midi permission",
        "Set the colour scheme to dark",
        r#"Verify "Night" is visible"#,
        "Advance the clock by 3 hours",
        r#"Verify "Expired" is visible"#,
        "Go to /framed",
        r#"Verify "Night" is visible"#,
    ];
    let waiting = [
        "Set the clock to 2001-01-01",
        "Go to /desk",
        r#"Click "Save""#,
        r#"Verify "Late error" is not visible within 2 seconds"#,
    ];
    let tests = json!([{"steps": &time[..]}, {"steps": &place[..]}, {"steps": waiting}]);
    let suite = json!({"base_url": site.url(), "browser": {"timezone": "Asia/Tokyo"}, "tests": tests});
    let ran = project.run(&suite, &["--step-timeout", TIME_TO_PASS]);
    let verdicts = [0, 1, 2].map(|place| ran.json()["tests"][place]["verdict"].clone());
    assert_eq!(verdicts, ["passed", "passed", "failed"], "{ran}");
    assert_eq!(ran.json()["tests"][2]["attempts"][0]["failure"]["step"], waiting[3]);
}

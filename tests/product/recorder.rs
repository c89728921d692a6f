//! `troupe record`, and the naming of targets that it shares with `Conversation::look`. The scripts in `tests/recorder`
//! play the person.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use troupe::{Agent, Conversation, Host, Status, Workspace};
use troupe_fixture::Site;

use crate::pages::widgets::{built_pages, succeed, unless_done};
use crate::support::{ClosedPort, Project, Running, patient_options};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recorder");

pub fn installed_packages() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("recorder");
    fs::create_dir_all(&folder).unwrap();
    let lock = fs::File::create(folder.join("lock")).unwrap();
    rustix::fs::flock(&lock, rustix::fs::FlockOperation::LockExclusive).unwrap();
    let manifest = fs::read_to_string(Path::new(SOURCES).join("package.json")).unwrap();
    unless_done(&folder.join("installed"), &manifest, || {
        fs::write(folder.join("package.json"), &manifest).unwrap();
        let flags = ["--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts", "--no-package-lock"];
        succeed(Command::new("npm").arg("install").args(flags).current_dir(&folder));
    });
    folder
}

fn node(project: &Project, script: &str) -> Command {
    let mut node = project.in_shell(&format!("TROUPE=\"$1\" exec node \"$SOURCES\"/{script}"), &[]);
    node.env("SOURCES", SOURCES).env("PACKAGES", installed_packages()).env_remove("TROUPE_SECRET_PASSWORD");
    node.env("CHROMIUM", troupe_browser::find_executable(None, false).unwrap());
    node
}

#[test]
fn each_kind_of_input_becomes_the_step_that_an_author_would_write() {
    let project = Project::new();
    Running::start(&mut node(&project, "kinds.test.mjs")).finish().exits(0).mentions(&["pass 5"]);
}

#[test]
#[ignore = "slow"]
fn journeys_on_real_apps_replay_unchanged() {
    let project = Project::new();
    succeed(node(&project, "evaluate.mjs \"$PAGES\" >&2").env("PAGES", built_pages()));
}

#[test]
fn what_could_not_be_recorded_or_saved_is_refused_and_no_file_is_changed() {
    let (project, closed) = (Project::new(), ClosedPort::reserve());
    let url = format!("http://{}/", closed.address());
    project.write("broken.yaml", "tests: [");
    project.troupe(&["record", &url, "--save", "broken.yaml"]).exits(2).mentions(&["broken.yaml"]);
    project.troupe(&["record", &url, "--save", "notes.txt"]).exits(2).mentions(&["notes.txt"]);
    project.troupe(&["record", "/login"]).exits(2);
    let refused = project.troupe(&["record", &url.replace("//", "//ada:hunter2@")]).exits(2);
    assert!(!refused.output().contains("hunter2"));
    project.troupe(&["record", &url, "--save", "new.yaml", "--headless"]).exits(3).mentions(&["cannot be loaded"]);
    assert_eq!((project.read("broken.yaml").as_str(), project.path("new.yaml").exists()), ("tests: [", false));
    project.assert_no_browser_is_left();
}

const TWINS: &str = r#"<title>Twins</title>
    <label>Email: * <input value="key-deadbeef12-xyzzy"></label><input type="password" aria-label="PIN" value="4711">
    <table><tr><td>Kettle<td>$64.00<td><button>Add</button><tr><td>key-deadbeef12-xyzzy<td>$9.00<td><button>Add</button></table>
    <section><h2>Billing</h2><button>Edit</button></section><section><h2>Shipping</h2><button>Edit</button></section>
    <a href="/cart">Cart (2)</a><button>Cart</button><label><input type="checkbox" checked>Gift</label>
    <iframe title="Payment" srcdoc="<button>Pay</button>"></iframe><button>Pay</button>
    <div id="host"></div><script>host.attachShadow({mode: 'closed'}).innerHTML = '<button>Like ${x}</button>'</script>"#;

const ROWS: &str = r##"<title>Rows</title>
    <table><tr><td>Copper kettle <small style="display: block">for any stove</small><td><button>Add</button>
    <tr><td>Teapot <small>holds a litre</small><td><button>Add</button></table>
    <table><tr><td>2031-03-01<td>Ada<td>Rent<td>Bob, Cleo<td>$900.00<td><button>Edit</button>
    <tr><td>2031-03-02<td>Bob<td>Cinema<td>Ada, Dan<td>$20.00<td><button>Edit</button>
    <tr><td>2031-03-03<td>Eve<td>Bread<td>Ada, Cleo<td>$3.00<td><button>Edit</button></table>
    <div><div><span>New</span><h3>Oolong</h3><div><small>from the hills</small> <button>Buy</button></div></div>
    <div><span>Sale</span><h3>Sencha</h3><div><small>steamed</small> <button>Buy</button></div></div></div>
    <a href="#1"><svg class="svg-inline--fa fa-w-14 fa-trash" width="16" height="16"></svg></a>
    <a href="#2" class="btn btn-sm"><svg class="fa-solid fa-fw fa-pen" width="16" height="16"></svg></a>"##;

const STEPS_IN_ROWS: [&str; 9] = [
    r#"Click "Add" in the row "Copper kettle""#,
    r#"Click "Add" in the row "Teapot""#,
    r#"Click "Edit" in the row "Rent""#,
    r#"Click "Edit" in the row "Cinema""#,
    r#"Click "Edit" in the row "Bread""#,
    r#"Click "Buy" in the row "Oolong""#,
    r#"Click "Buy" in the row "Sencha""#,
    r#"Click "trash""#,
    r#"Click "pen""#,
];

#[tokio::test(flavor = "multi_thread")]
async fn a_look_gives_a_step_that_works_for_each_control_and_no_secret() {
    let (site, project) = (Site::start(), Project::new());
    site.page("/twins", TWINS);
    site.page("/rows", ROWS);
    site.page("/many", &(1..=230).map(|nth| format!("<button>Open {nth}</button>")).collect::<String>());
    let mut host =
        Host::new(troupe::store::open(&format!("sqlite:{}", project.path("store.db").display())).await.unwrap());
    host.secrets = [("KEY".to_owned(), "key-deadbeef12-xyzzy".to_owned())].into_iter().collect();
    let (workspace, options) = (Workspace::temporary().unwrap(), patient_options(site.url()));
    let mut conversation = Conversation::create(&host, Agent::new(), workspace, options).await.unwrap();
    conversation.send_message("Go to /twins").await.unwrap();
    conversation.run().await.unwrap();

    let events = conversation.events().len();
    let view = conversation.look().await.unwrap();
    assert!(conversation.screenshot_now().await.unwrap().unwrap().starts_with(&[0xff, 0xd8]));
    assert_eq!((view.title.as_str(), view.left_out, conversation.events().len()), ("Twins", 0, events));
    let steps: Vec<&str> = view.controls.iter().map(|control| control.step.as_str()).collect();
    let expected = [
        r#"Fill "Email" with "...""#,
        r#"Fill "PIN" with "...""#,
        r#"Click "Add" in the row "Kettle""#,
        r#"Click "Add" in the row "${secret.KEY}""#,
        r#"Click "Edit" in the "Billing" section"#,
        r#"Click "Edit" in the "Shipping" section"#,
        r#"Click the "Cart" link"#,
        r#"Click "Cart""#,
        r#"Uncheck "Gift""#,
        r#"Click the first "Pay""#,
        r#"Click "Like $${x}""#,
        r#"Click "Pay" in the "Payment" frame"#,
    ];
    assert_eq!(steps, expected);
    assert!(["xyzzy", "deadbeef", "4711"].iter().all(|part| !format!("{view:?}").contains(part)), "{view:#?}");
    for step in steps.into_iter().filter(|step| !step.contains("link")).chain(["Go to /many"]) {
        conversation.send_message(step).await.unwrap();
        assert_eq!(conversation.run().await.unwrap(), Status::Success, "{step}");
    }
    let many = conversation.look().await.unwrap();
    assert!(many.controls.len() <= 200 && many.controls.len() + many.left_out == 230, "{}", many.left_out);

    conversation.send_message("Go to /rows").await.unwrap();
    assert_eq!(conversation.run().await.unwrap(), Status::Success);
    let rows = conversation.look().await.unwrap();
    assert_eq!(rows.controls.iter().map(|control| control.step.as_str()).collect::<Vec<_>>(), STEPS_IN_ROWS);
    conversation.close().await.unwrap();
}

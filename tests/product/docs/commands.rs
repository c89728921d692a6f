//! The manual's commands do what it says, with addresses of our own in place of those that it prints.

use serde_json::{Value, json};
use troupe_fixture::{Answer, RedisServer, S3Server, ScriptedModel, free_port};

use super::reader::Reader;
use super::samples::{exactly, pages, samples};
use crate::service::Served;
use crate::support::{Project, assert_mentions};

const DIRECT: &str = "{base_url: 'http://127.0.0.1:3000', tests: [{name: Look, steps: [Go to /products]}]}";

fn reader_with_a_suite() -> Reader {
    let reader = Reader::new();
    reader.write("tests/shop.yaml", DIRECT);
    reader
}

/// Has `troupe serve` listen on a free port, which stands for the usual one.
fn move_the_server(reader: &mut Reader) {
    let address = format!("127.0.0.1:{}", free_port());
    reader.export("TROUPE_LISTEN", &address);
    reader.replace("127.0.0.1:7700", address);
}

#[test]
fn the_readme_leads_from_an_empty_folder_to_the_dashboard() {
    let (mut reader, [own_site, _scripts]) = (Reader::new(), exactly("README.md", "sh"));
    move_the_server(&mut reader);
    reader.types(own_site.strip_prefix("cargo install").unwrap().split_once('\n').unwrap().1);
    assert_mentions(&reader.project.read("junit.xml"), &["A form takes an address"]);
    reader.types("curl -fL http://127.0.0.1:7700").remove(0).mentions(&["Example"]);
}

#[test]
fn the_api_takes_a_batch_and_streams_a_thread() {
    let (mut reader, redis) = (reader_with_a_suite(), RedisServer::start());
    let [serve, batch, thread] = exactly("docs/api.md", "sh");
    move_the_server(&mut reader);
    reader.replace("redis://127.0.0.1:6379", redis.url());
    reader.types(&serve);
    assert_mentions(&reader.project.read("results.xml"), &["Look"]);
    let accepted = reader.types(&batch).remove(0).json();
    let wait = format!("troupe wait {} --server http://127.0.0.1:7700", accepted["batch_id"]);
    reader.types(&wait).remove(0).mentions(&["1 passed"]);
    reader.types(&thread).remove(1).mentions(&[r#""verdict":"passed""#]);
}

#[test]
fn the_api_refuses_in_the_words_that_are_shown() {
    let (project, [shown]) = (Project::new(), exactly("docs/api.md", "json"));
    let text = format!("{}- steps: [Go to file:///notes.txt]", "\n".repeat(6));
    let refused = Served::start(&project, "0")
        .post("/v1/batches", json!({"files": [{"name": "tests/shop.yaml", "text": text}]}))
        .problem(422);
    assert_eq!(refused, serde_json::from_str::<Value>(&shown).unwrap());
}

#[test]
fn a_model_with_a_skill_takes_the_readmes_suite_and_a_report_replays_it() {
    let mut reader = Reader::new();
    let ([suite], [skill]) = (exactly("README.md", "yaml"), exactly("docs/models.md", "markdown"));
    let ([with_model], [report]) = (exactly("docs/providers.md", "sh"), exactly("docs/dashboard.md", "sh"));
    reader.write("tests/shop.yaml", &suite.replace("in the cart ", "in the cart, to pay later "));
    reader.write("paying.md", &skill);
    reader.replace("--max-cost 2", format!("--skills paying.md --model-url {}", reader.model.url()));
    let without_doctor: Vec<&str> = with_model.lines().filter(|line| !line.contains("doctor")).collect();
    reader.types(&without_doctor.join("\n"));
    assert!(reader.model.requests()[0].raw.contains("4242 4242"));
    reader.types(&report);
    assert_mentions(&reader.project.read("report/index.html"), &["Buy a kettle"]);
}

#[test]
fn the_example_model_is_called_by_doctor_and_has_a_price() {
    let (mut reader, [first_call]) = (reader_with_a_suite(), exactly("docs/providers.md", "sh"));
    let model = ScriptedModel::start(|_| Answer::call("report", json!({"number": 2})));
    reader.export("TROUPE_MODEL_URL", &model.url());
    reader.types(&first_call).remove(0).mentions(&["called a tool (110 tokens, $"]);
    assert_eq!(model.calls(), 1);
}

#[test]
fn a_worker_on_redis_runs_what_is_submitted_as_the_user_that_is_shown() {
    let (mut reader, redis) = (reader_with_a_suite(), RedisServer::start());
    let ([fleet, _], [user]) = (exactly("docs/operations.md", "sh"), exactly("docs/stores.md", "text"));
    assert!(redis.ask(&format!("{}\r\nACL SETUSER default off", user.trim_end())).starts_with("+OK\r\n+OK"));
    reader.replace("redis.internal:6379", format!("troupe:PASSWORD@127.0.0.1:{}", redis.port()));
    reader.types(&fleet);
    assert_mentions(&reader.project.read("junit.xml"), &["Look"]);
}

#[test]
fn a_worker_uses_a_workspace_that_is_served() {
    let (mut reader, [_, remote]) = (reader_with_a_suite(), exactly("docs/operations.md", "sh"));
    let address = format!("127.0.0.1:{}", free_port());
    reader.export("TROUPE_TOKEN", "a-token-that-both-ends-have");
    reader.replace("0.0.0.0:7800", &address);
    reader.replace("10.0.0.2:7800", &address);
    reader.types(&remote);
    reader.types("troupe submit tests --wait").remove(0).mentions(&["1 passed"]);
}

#[test]
fn a_limited_worker_opens_no_other_host() {
    let (mut reader, [limited]) = (reader_with_a_suite(), exactly("docs/security.md", "sh"));
    reader.types(&limited);
    reader.project.troupe(&["submit", "tests", "--wait"]).exits(1).mentions(&["allowed hosts"]);
}

#[test]
fn blobs_go_to_the_bucket() {
    let (mut reader, s3, [exports]) = (reader_with_a_suite(), S3Server::start(), exactly("docs/stores.md", "sh"));
    for (name, value) in s3.environment() {
        reader.replace(&format!("{name}=…"), format!("{name}={value}"));
        reader.replace(&format!("{name}=https://HOST"), format!("{name}={value} AWS_ALLOW_HTTP=true"));
    }
    reader.replace("AWS_REGION=…", "AWS_REGION=us-east-1");
    reader.replace("BUCKET/PREFIX", "shots/manual");
    reader.types(&format!("{exports}troupe run tests --screenshots all"));
    assert_mentions(&s3.tree(), &["manual"]);
}

/// For those that cannot be run here, as they need Docker, a cluster or systemd.
#[test]
fn the_commands_of_every_page_have_the_flags_that_they_are_shown_with() {
    let (project, scripts) = (Project::new(), pages().iter().flat_map(|page| samples(page, "sh")).collect::<String>());
    let commands: Vec<_> = scripts.lines().filter_map(|line| line.strip_prefix("troupe ")).collect();
    assert!(commands.len() > 10);
    for command in commands {
        let words = command.split_whitespace().take_while(|word| !["#", "&", "<", ">", "\\"].contains(word));
        let arguments: Vec<_> = words.map(|word| word.trim_matches('\'')).chain(["--help"]).collect();
        project.troupe(&arguments).exits(0);
    }
}

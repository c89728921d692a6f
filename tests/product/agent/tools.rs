//! Tools other than the browser, as the agent uses them.

use async_trait::async_trait;
use serde_json::{Value, json};
use troupe::batch::{self, Follower, Plan};
use troupe::{
    Agent, Conversation, CreateOptions, Status, Supervisor, SupervisorOptions, Tool, ToolError, Verdict, Workspace,
};
use troupe_fixture::{Answer, Asked, ScriptedModel, Speaker};

use super::script::{Library, Stage, client, finish, history, in_turn, verdict};
use crate::support::{Project, assert_mentions, failure};

#[test]
fn files_and_the_terminal_share_a_workspace_and_are_replayed() {
    let stage = Stage::new(in_turn(vec![
        Answer::call("files", json!({"action": "write", "path": "../outside", "content": "no"})),
        Answer::call("files", json!({"action": "write", "path": "a.txt", "content": "ada@example.test"})),
        Answer::call("terminal", json!({"command": "tr a-z A-Z < a.txt > b.txt; echo \"key:${TROUPE_MODEL_KEY}:\""})),
        Answer::call("finish", json!({"checks": [{"kind": "file", "of": "b.txt", "quote": "ADA@"}]})),
    ]));
    let (steps, tools) = (["Write ${user} to b.txt in capitals"], ["--tools", "files,terminal"]);
    stage.run(&steps, &tools).exits(0);
    let asked = stage.moves().pop().unwrap();
    assert_eq!(asked.tools, ["files", "terminal", "finish", "fail", "cannot_tell"]);
    assert_mentions(&history(&asked), &["Failed: ", "Wrote 16 bytes", "key::"]);

    stage.project.run(&stage.suite(&[&steps]), &tools).exits(0);
    stage.project.run(&stage.suite(&[&steps]), &["--tools", "files"]).exits(2).mentions(&["terminal tool"]);
}

#[test]
fn the_terminal_is_not_there_unless_the_worker_allows_it() {
    let stage = Stage::new(|_| Answer::call("terminal", json!({"command": "echo hello"})));
    stage.run(&["Say hello"], &["--tools", "files"]).exits(3).mentions(&["no tool named \"terminal\""]);
}

/// Knows of kettles, and has a different fault for some other products.
struct Stock;

#[async_trait]
impl Tool for Stock {
    fn name(&self) -> &str {
        "stock"
    }

    fn description(&self) -> &str {
        "How many of a product are in stock."
    }

    fn parameters(&self) -> Value {
        json!({"type": "object", "properties": {"product": {"type": "string"}}})
    }

    async fn run(&self, input: &Value, _: &Workspace) -> Result<String, ToolError> {
        match input["product"].as_str() {
            Some("kettles") => Ok("7 in stock".to_owned()),
            Some("mugs") => Err(ToolError::Fatal("the warehouse is closed".to_owned())),
            Some("teapots") => panic!("the tool dropped a teapot"),
            _ => Err(ToolError::ToModel("no such product".to_owned())),
        }
    }
}

/// Looks up the step's last word.
fn stocktaker(asked: &Asked) -> Answer {
    match asked.turns.iter().rev().nth(1) {
        _ if asked.is_for_the_judge() => verdict(true),
        Some((Speaker::Tool, result)) if result.starts_with("Failed") => {
            Answer::call("fail", json!({"reason": result}))
        }
        Some((Speaker::Tool, _)) => finish("output", "7 in stock"),
        _ => Answer::call("stock", json!({"product": asked.step().rsplit(' ').next()})),
    }
}

fn agent(model: &ScriptedModel) -> Agent {
    Agent::new().without_browser().with_tool(Stock).with_model(client(model, "openai/gpt-4o", None))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_users_tool_gives_evidence_or_an_error_for_the_model_or_ends_the_step() {
    let (library, model) = (Library::open().await, ScriptedModel::start(stocktaker));
    let workspace = Workspace::temporary().unwrap();
    let mut conversation =
        Conversation::create(&library.host, agent(&model), workspace, CreateOptions::default()).await.unwrap();
    for (product, status, verdict, reason) in [
        ("kettles", Status::Success, Verdict::Passed, ""),
        ("hats", Status::Error, Verdict::Failed, "no such product"),
        ("mugs", Status::Error, Verdict::Error, "the warehouse is closed"),
        ("kettles", Status::Success, Verdict::Passed, ""),
    ] {
        conversation.send_message(&format!("Confirm that we have {product}")).await.unwrap();
        assert_eq!(conversation.run().await.unwrap(), status);
        let ending = conversation.state().endings.pop().unwrap();
        assert_eq!(ending.verdict, verdict);
        assert_mentions(&ending.reason.unwrap_or_default(), &[reason]);
    }
    assert_eq!(model.rejections(), [""; 0]);
}

#[actix::test]
async fn a_tool_that_panics_costs_only_its_own_attempt() {
    let (library, model, project) = (Library::open().await, ScriptedModel::start(stocktaker), Project::new());
    let test = |product| json!({"steps": [format!("Confirm that we have {product}")]});
    project.write("suite.json", json!(["kettles", "teapots", "kettles", "teapots", "kettles"].map(test)));
    let batch = Plan::default().batch(troupe::suite::load(&[project.path("suite.json")]).0);
    batch::submit(library.host.store.as_ref(), &batch, &[]).await.unwrap();

    let mut supervisor = Supervisor::start(library.host.clone(), agent(&model), SupervisorOptions::new(2, None));
    let mut follower = Follower::new(library.host.store.clone(), batch);
    follower.follow(drop).await.unwrap();
    supervisor.drain().await.unwrap();

    let tests = follower.results().tests;
    let (passed, error) = ((Some(Verdict::Passed), 1), (Some(Verdict::Error), 1));
    let verdicts: Vec<_> = tests.iter().map(|test| (test.verdict, test.attempts.len())).collect();
    assert_eq!(verdicts, [passed, error, passed, error, passed]);
    assert_mentions(&failure(&tests[1]).message, &["dropped a teapot"]);
}

//! `troupe doctor`.

use std::time::Duration;

use serde_json::json;
use troupe::model::{Request, ToolDefinition, Turn};
use troupe::protocol::{ToolCall, WorkerId};
use troupe::report::{Exit, printable};
use troupe::store::{LiveWorker, Store, StoreError, check_integrity};
use troupe::{Mailpit, Model, ProviderModel, Terminal, Tool, Workspace};

use super::Outcome;
use super::assemble::{agent, browsers, mailpit, model_options, remote_workspace};
use super::output::print_line;
use super::store_url::StoreUrl;
use crate::cli::{AgentFlags, Calls, Fault, HostFlags, ToolName};

const TRIAL_TOOL: &str = "report";

pub async fn doctor(url: &StoreUrl, host: &HostFlags, flags: &AgentFlags, call_model: bool) -> Outcome {
    let mut warnings = Vec::new();
    let mut findings = vec![
        ("browser", browser(host).await),
        ("store", store(url, &mut warnings).await),
        ("model", model(flags, call_model).await),
    ];
    if flags.tools.iter().flatten().any(|tool| *tool == ToolName::Terminal) && !flags.no_sandbox {
        findings.push(("sandbox", sandbox(host).await));
    }
    if let Some(mailpit) = mailpit(host).transpose() {
        findings.push(("mail", mail(mailpit).await));
    }
    for (subject, finding) in &findings {
        let (mark, text) =
            finding.as_ref().map_or_else(|fault| ("FAIL", fault.to_string()), |text| ("ok", text.clone()));
        print_line(format!("{mark:<4}  {subject:<7}  {}", printable(&text)))?;
    }
    warnings.iter().try_for_each(|warning| print_line(format!("warn  store    {}", printable(warning))))?;
    Ok(if findings.iter().all(|(_, finding)| finding.is_ok()) { Exit::Passed } else { Exit::Unjudged })
}

async fn browser(flags: &HostFlags) -> Result<String, Fault> {
    if let Some(remote) = remote_workspace(flags)? {
        return Ok(format!("{} in {remote}", remote.check().await?));
    }
    let flags = &flags.browser;
    if flags.browser_url.is_some() {
        return Ok(format!("{} at --browser-url", browsers(flags).start().await?));
    }
    let path = troupe_browser::find_executable(flags.browser.as_deref(), flags.headed)?;
    Ok(format!("{} at {}", browsers(flags).start().await?, path.display()))
}

async fn mail(mailpit: Result<Mailpit, Fault>) -> Result<String, Fault> {
    let mailpit = mailpit?;
    Ok(format!("Mailpit {} at {mailpit}", mailpit.version().await.map_err(Fault::broken)?))
}

async fn store(url: &StoreUrl, warnings: &mut Vec<String>) -> Result<String, Fault> {
    let store = url.open().await?;
    check_integrity(url.url.as_deref().unwrap_or(&url.printable())).await?;
    check_writable(store.as_ref())
        .await
        .map_err(|error| Fault::broken(format!("{} takes no writes: {error}", url.printable())))?;
    // A server that keeps its settings to itself still works.
    *warnings = store.warnings().await.unwrap_or_default();
    Ok(format!("{}, live workers: {}", url.printable(), store.workers().await?.len()))
}

/// Signs off as a worker does, which is a write that leaves nothing behind.
async fn check_writable(store: &dyn Store) -> Result<(), StoreError> {
    let id = WorkerId::generate("doctor", std::process::id());
    let nobody = LiveWorker { id, offers: Vec::new(), only: None, slots: 0, threads: Vec::new(), draining: true };
    store.announce(&nobody, Duration::ZERO).await.map(drop)
}

async fn model(flags: &AgentFlags, call_model: bool) -> Result<String, Fault> {
    match (agent(flags)?.settings().model, call_model) {
        (None, false) => Ok("none is set; direct and recorded steps need none".to_owned()),
        (None, true) => Err(Fault::bad_input("--call-model needs a model: pass --model")),
        (Some(name), false) => Ok(format!("{name} is set up (it was not called: --call-model makes one call)")),
        (Some(name), true) => call(&name, flags).await,
    }
}

async fn call(name: &str, flags: &AgentFlags) -> Result<String, Fault> {
    let mut options = model_options(name, flags);
    options.retries = 0;
    let model = ProviderModel::new(options).map_err(Fault::bad_input)?;
    let completion = model.complete_or_stop(&trial_request(model.max_output_tokens())).await.map_err(Fault::broken)?;
    if let Some(stop) = completion.stop {
        return Err(Fault::broken(format!("{name} {stop}")));
    }
    let (calls, usage) = (completion.reply.calls, completion.reply.usage);
    if !calls.iter().any(|call| call.name == TRIAL_TOOL) {
        let advice = if flags.model_calls == Some(Calls::Json) { "" } else { ": try --model-calls json" };
        return Err(Fault::broken(format!("{name} answered, but did not call the tool{advice}")));
    }
    let cost = match model.price() {
        Some(_) => format!("${:.4}", usage.micro_usd as f64 / 1e6),
        None => "price unknown: --max-cost needs --model-price".to_owned(),
    };
    Ok(format!("{name} called a tool ({} tokens, {cost})", usage.tokens()))
}

/// In the shape of a step's second request, since some servers take the first and refuse a tool's result.
fn trial_request(max_output_tokens: u32) -> Request {
    let (id, name) = ("trial0001".to_owned(), TRIAL_TOOL.to_owned());
    let user = |text: &str| Turn::User { text: text.to_owned(), image: None };
    let call = ToolCall { id: id.clone(), name: name.clone(), arguments: json!({"number": 1}), signatures: Vec::new() };
    let turns = vec![
        user("Report the number 1."),
        Turn::Assistant { text: String::new(), calls: vec![call] },
        Turn::Result { call: id, name: name.clone(), text: "Reported.".to_owned() },
        user("Now report the number 2."),
    ];
    let parameters = json!({"type": "object", "properties": {"number": {"type": "integer"}}, "required": ["number"]});
    let tool = ToolDefinition { name, description: "Reports a number.".to_owned(), parameters };
    Request::new("Answer with a call to the tool.", turns, vec![tool], max_output_tokens)
}

async fn sandbox(flags: &HostFlags) -> Result<String, Fault> {
    let (workspace, finding) = match remote_workspace(flags)? {
        Some(remote) => (remote.open().await, "the workspace runs commands"),
        None => (Workspace::temporary(), "bubblewrap works"),
    };
    let workspace = workspace.map_err(Fault::broken)?;
    Terminal::sandboxed().run(&json!({"command": "true"}), &workspace).await.map_err(Fault::broken)?;
    Ok(finding.to_owned())
}

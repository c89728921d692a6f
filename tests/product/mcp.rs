//! Setting a coding agent up for `troupe mcp`, and the server's life. scripts/check-mcp tests its tools.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Project;

const GUIDE: &str = ".claude/skills/troupe/SKILL.md";

#[test]
fn init_adds_the_server_to_each_clients_settings_and_loses_nothing() {
    let (project, server) = (Project::new(), json!({"type": "stdio", "command": "troupe", "args": ["mcp"]}));
    let read = |name: &str| serde_json::from_str::<Value>(&project.read(name)).unwrap();
    project.troupe(&["init"]).exits(0);
    assert!(!project.path(".mcp.json").exists());

    project.write(".mcp.json", json!({"mcpServers": {"other": {"command": "x"}}, "mine": [1]}));
    project.troupe(&["init", "--mcp", "claude,cursor,vscode"]).exits(0);
    assert_eq!(read(".mcp.json"), json!({"mcpServers": {"other": {"command": "x"}, "troupe": server}, "mine": [1]}));
    assert_eq!(read(".cursor/mcp.json"), json!({"mcpServers": {"troupe": server}}));
    assert_eq!(read(".vscode/mcp.json"), json!({"servers": {"troupe": server}}));

    for (own, code) in [(r#"{"mcpServers": {"troupe": {"command": "my"}}}"#, 0), ("// Mine\n{}", 2), ("[]", 2)] {
        project.write(".mcp.json", own);
        project.troupe(&["init", "--mcp"]).exits(code).mentions(&[".mcp.json"]);
        assert_eq!(project.read(".mcp.json"), own);
    }
}

#[test]
fn every_example_in_the_guide_is_an_exact_direct_step() {
    let project = Project::new();
    project.troupe(&["init", "--mcp"]).exits(0);
    let guide = project.read(GUIDE);
    let blocks = |opening: &'static str| guide.split(opening).skip(1).filter_map(|rest| rest.split("```").next());
    let tools = include_str!("../../src/commands/mcp/tools.toml");
    let in_tools = tools.split_once("For example:\n").unwrap().1.split_once("`guide`").unwrap().0;
    let steps: Vec<&str> = blocks("```steps\n").chain([in_tools]).flat_map(str::lines).collect();
    assert!(steps.len() > 50);
    project.write("guide/steps.json", json!([{"steps": steps}]));
    for (name, text) in ["suite", "phrases", "with-setup"].into_iter().zip(blocks("```yaml\n")) {
        project.write(&format!("guide/{name}.yaml"), text);
    }
    let listed = project.troupe(&["list", "guide", "--json", "-"]).exits(0).json();
    let all = listed["tests"].as_array().unwrap().iter().flat_map(|test| test["steps"].as_array().unwrap());
    let inexact: Vec<&Value> = all.filter(|step| step["needs_model"] == true || step["loose"] == true).collect();
    assert!(inexact.is_empty(), "{inexact:#?}");
}

#[test]
fn the_end_of_input_ends_the_server_with_its_browser_and_only_protocol_is_printed() {
    let project = Project::new();
    assert_eq!(project.troupe(&["mcp"]).exits(0).stdout, "");
    let mut server = project.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    let step = json!({"name": "step", "arguments": {"text": "Go to \"data:text/html,Hi\""}});
    for message in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": step}),
    ] {
        writeln!(input, "{message}").unwrap();
    }
    let mut answers = output.lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let answer = answers.nth(1).unwrap();
    assert_eq!(answer["result"]["isError"], false, "{answer}");
    assert!(!project.browsers().is_empty());
    drop(input);
    assert_eq!((answers.next(), server.wait().unwrap().code()), (None, Some(0)));
    project.assert_no_browser_is_left();
}

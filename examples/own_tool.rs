//! An open-ended step, taken with a tool and a model of your own: `cargo run --example own_tool`.
//!
//! For a real model, give the agent `ProviderModel::new(ModelOptions::new("anthropic/NAME"))?`.

use std::error::Error;

use async_trait::async_trait;
use serde_json::{Value, json};
use troupe::model::{ModelError, Reply, Request, Turn};
use troupe::protocol::ToolCall;
use troupe::{Agent, Conversation, CreateOptions, Host, Model, Status, Tool, ToolError, Workspace};

struct Stock;

#[async_trait]
impl Tool for Stock {
    fn name(&self) -> &str {
        "stock"
    }

    fn description(&self) -> &str {
        "Say how many of a product the warehouse has."
    }

    fn parameters(&self) -> Value {
        json!({"type": "object", "properties": {"product": {"type": "string"}}, "required": ["product"]})
    }

    async fn run(&self, input: &Value, workspace: &Workspace) -> Result<String, ToolError> {
        let product = input["product"].as_str().ok_or_else(|| ToolError::ToModel("name a product".to_owned()))?;
        let list = workspace.read("stock.txt").await.map_err(|error| ToolError::Fatal(error.to_string()))?;
        let line = String::from_utf8_lossy(&list).lines().find(|line| line.starts_with(product)).map(str::to_owned);
        line.ok_or_else(|| ToolError::ToModel(format!("there is no product {product:?}")))
    }
}

/// Looks up kettles, names a check, and as the judge agrees with it.
struct Rehearsed;

#[async_trait]
impl Model for Rehearsed {
    fn name(&self) -> &str {
        "example/rehearsed"
    }

    async fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        let (name, arguments) = if request.tools.iter().any(|tool| tool.name == "verdict") {
            ("verdict", json!({"agrees": true, "reason": "the warehouse has seven"}))
        } else if matches!(request.turns[..], [.., Turn::Result { .. }, _]) {
            ("finish", json!({"checks": [{"kind": "output", "quote": "kettles: 7"}]}))
        } else {
            ("stock", json!({"product": "kettles"}))
        };
        let id = format!("call_{}", request.turns.len());
        let call = ToolCall { id, name: name.to_owned(), arguments, signatures: Vec::new() };
        Ok(Reply { calls: vec![call], ..Reply::default() })
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let host = Host::open(&format!("sqlite:{}/troupe.db", folder.path().display())).await?;
    let agent = Agent::new().without_browser().with_tool(Stock).with_model(Rehearsed);
    let mut conversation =
        Conversation::create(&host, agent, Workspace::temporary()?, CreateOptions::default()).await?;

    // The model says the same both times. It is the runner's check that decides.
    for (stock, expected) in [("kettles: 7", Status::Success), ("kettles: 0", Status::Error)] {
        conversation.workspace().write("stock.txt", stock.as_bytes()).await?;
        conversation.send_message("Confirm that seven kettles are in stock").await?;
        assert_eq!(conversation.run().await?, expected);
        println!("with {stock:?} the status is {expected:?}");
    }
    Ok(conversation.close().await?)
}

#[test]
fn the_example_runs() {
    main().unwrap();
}

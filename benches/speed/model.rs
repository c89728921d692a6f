//! A model that answers at once, over HTTP, for Troupe and its peers alike. It asks for ten notes and then ends.
//!
//! The tests' scripted model checks and keeps each request, which would cost more than the engines that are timed.

use std::net::TcpListener;
use std::sync::LazyLock;

use actix_web::{App, HttpResponse, HttpServer, web};
use async_trait::async_trait;
use serde_json::{Value, json};
use troupe::{Agent, ModelOptions, ProviderModel, Tool, ToolError, Workspace};

pub const CALLS: usize = 10;
pub const PROMPT: &str = "Take notes.";

/// Of an OpenAI-compatible server, which lasts as long as this process.
pub static URL: LazyLock<String> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
    let url = format!("http://{}/v1", listener.local_addr().expect("a bound port"));
    std::thread::spawn(|| {
        let server = HttpServer::new(|| App::new().default_service(web::to(answer))).workers(1).tcp_nodelay(true);
        actix::System::new().block_on(async { server.disable_signals().listen(listener)?.run().await })
    });
    url
});

async fn answer(request: String) -> HttpResponse {
    let of_this_step = &request[request.rfind("Step: ").unwrap_or(0)..];
    let notes = of_this_step.matches("\"tool_call_id\"").count();
    let call = |name: &str, arguments: &str| {
        let function = format!(r#"{{"name":"{name}","arguments":{}}}"#, json!(arguments));
        let call = format!(r#"{{"id":"call_{:012}","type":"function","function":{function}}}"#, fastrand::u32(..));
        format!(r#""finish_reason":"tool_calls","message":{{"role":"assistant","content":null,"tool_calls":[{call}]}}"#)
    };
    // Troupe takes no model's word, so it ends with a check and a judgement, which are not counted as steps.
    let choice = if request.contains(r#""name":"verdict""#) {
        call("verdict", r#"{"agrees":true,"reason":"it is noted"}"#)
    } else if notes < CALLS {
        call("note", &format!(r#"{{"text":"{notes}"}}"#))
    } else if request.contains(r#""name":"finish""#) {
        call("finish", r#"{"checks":[{"kind":"output","quote":"ok"}]}"#)
    } else {
        r#""finish_reason":"stop","message":{"role":"assistant","content":"done"}"#.to_owned()
    };
    let head = r#""id":"1","object":"chat.completion","created":1,"model":"m""#;
    let usage = r#""usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}"#;
    HttpResponse::Ok()
        .content_type("application/json")
        .body(format!(r#"{{{head},"choices":[{{"index":0,{choice}}}],{usage}}}"#))
}

struct Note;

#[async_trait]
impl Tool for Note {
    fn name(&self) -> &str {
        "note"
    }

    fn description(&self) -> &str {
        "Notes."
    }

    fn parameters(&self) -> Value {
        json!({"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]})
    }

    async fn run(&self, _: &Value, _: &Workspace) -> Result<String, ToolError> {
        Ok("ok".to_owned())
    }
}

pub fn note_taker(at_once: usize) -> Agent {
    let mut options = ModelOptions::new("openai-compatible/m");
    (options.url, options.max_in_flight) = (Some(URL.clone()), at_once);
    Agent::new().without_browser().with_tool(Note).with_model(ProviderModel::new(options).expect("a model"))
}

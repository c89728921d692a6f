//! The protocol on standard input and output. It has a thread of its own, and hands each call on as a [`Request`].

use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::{mpsc, oneshot};

use super::calls::Offer;
use crate::cli::Fault;

/// Clients give up on a call that is silent for long.
const SIGN_OF_LIFE: Duration = Duration::from_secs(5);

pub struct Request {
    pub tool: String,
    pub arguments: JsonObject,
    /// It is closed when the client cancels the call, or goes away.
    pub answer: oneshot::Sender<CallToolResult>,
}

pub struct Connection {
    /// In the order in which they were sent. They end when the input does.
    pub requests: mpsc::UnboundedReceiver<Request>,
    pub ended: oneshot::Receiver<Result<(), Fault>>,
}

pub fn connect() -> Result<Connection, Fault> {
    let ((sender, requests), (end, ended)) = (mpsc::unbounded_channel(), oneshot::channel());
    // Each call is a task, and only a runtime of one thread begins them in order.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Fault::broken)?;
    let speak = move || {
        let _ = end.send(runtime.block_on(converse(Handler { offer: Offer::read(), requests: sender })));
        runtime.shutdown_background();
    };
    std::thread::Builder::new().name("mcp".to_owned()).spawn(speak).map_err(Fault::broken)?;
    Ok(Connection { requests, ended })
}

async fn converse(handler: Handler) -> Result<(), Fault> {
    match handler.serve(rmcp::transport::stdio()).await {
        Ok(service) => service.waiting().await.map(drop).map_err(Fault::broken),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(Fault::bad_input(format!("the client did not begin as MCP asks: {error}"))),
    }
}

struct Handler {
    offer: Offer,
    requests: mpsc::UnboundedSender<Request>,
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("troupe", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.offer.instructions.as_str())
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.offer.tools.clone()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.offer.tools.iter().any(|tool| tool.name == call.name) {
            return Err(ErrorData::invalid_params("there is no tool of that name", None));
        }
        let (answer, answered) = oneshot::channel();
        let request = Request { tool: call.name.into_owned(), arguments: call.arguments.unwrap_or_default(), answer };
        // If nobody receives it, `answered` fails.
        let _ = self.requests.send(request);
        let result = tokio::select! {
            result = answered => result.ok(),
            () = context.ct.cancelled() => None,
            () = show_life(&context) => None,
        };
        result.map(CallToolResponse::from).ok_or_else(|| ErrorData::internal_error("the call was cancelled", None))
    }
}

/// Reports the seconds gone as progress, where the client asked for that. It never returns.
async fn show_life(context: &RequestContext<RoleServer>) {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let mut gone = Duration::ZERO;
    loop {
        tokio::time::sleep(SIGN_OF_LIFE).await;
        gone += SIGN_OF_LIFE;
        let _ = context.peer.notify_progress(ProgressNotificationParam::new(token.clone(), gone.as_secs_f64())).await;
    }
}

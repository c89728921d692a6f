//! Every way in which a request goes wrong, as RFC 9457 problem details.

use actix_web::HttpResponse;
use actix_web::http::{StatusCode, header};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use troupe_store::StoreError;
use troupe_worker::ConversationError;

use super::limits::MAX_PROBLEMS;
use crate::suite::Problem;

pub(super) const PROBLEM_JSON: &str = "application/problem+json";

/// Why a request was refused, or could not be served.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Refusal {
    #[serde(rename = "type")]
    kind: String,
    title: String,
    pub status: u16,
    pub detail: String,
    /// All that is wrong with what was submitted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
}

impl Refusal {
    pub fn new(status: StatusCode, detail: impl ToString) -> Self {
        Self {
            kind: "about:blank".to_owned(),
            title: status.canonical_reason().unwrap_or_default().to_owned(),
            status: status.as_u16(),
            detail: detail.to_string(),
            problems: Vec::new(),
        }
    }

    pub fn malformed(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    /// Well-formed, and yet it cannot be done.
    pub fn invalid(detail: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, detail)
    }

    pub fn not_found(what: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no {what}"))
    }

    pub fn too_large(detail: impl ToString) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
    }

    /// Logged, since it is no fault of the client.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!("{cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    pub fn if_any(mut problems: Vec<Problem>) -> Result<(), Self> {
        problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        problems.dedup();
        let detail = match problems.as_slice() {
            [] => return Ok(()),
            [only] => only.to_string(),
            [first, ..] => format!("there are {} problems; the first is {first}", problems.len()),
        };
        problems.truncate(MAX_PROBLEMS);
        Err(Self { problems, ..Self::invalid(detail) })
    }

    pub fn response(&self) -> HttpResponse {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = HttpResponse::build(status);
        match status {
            StatusCode::UNAUTHORIZED => response.insert_header((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => {
                response.insert_header((header::RETRY_AFTER, "1"))
            }
            _ => &mut response,
        };
        response.content_type(PROBLEM_JSON).json(self)
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::LeaseLost | StoreError::Conflict { .. } => Self::new(StatusCode::CONFLICT, error),
            StoreError::Unreadable { .. } => Self::internal(error),
            _ => Self::new(StatusCode::SERVICE_UNAVAILABLE, error),
        }
    }
}

impl From<ConversationError> for Refusal {
    fn from(error: ConversationError) -> Self {
        match error {
            ConversationError::Store(error) => error.into(),
            ConversationError::NotFound(thread) => Self::not_found(format!("thread {thread}")),
            ConversationError::BadInput(cause) => Self::invalid(cause),
            ConversationError::Vault(_) | ConversationError::Workspace(_) => Self::internal(error),
            _ => Self::new(StatusCode::CONFLICT, error),
        }
    }
}

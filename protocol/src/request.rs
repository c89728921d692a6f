//! A request that a step sends by itself, with no page.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Credentials, FormField};

/// Its texts may hold placeholders, which the worker fills in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ApiRequest {
    /// In capitals.
    pub method: String,
    pub url: Vec<ApiPart>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub headers: Vec<FormField>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basic_auth: Option<Credentials>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<ApiBody>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ApiBody {
    Json(Vec<ApiPart>),
    Form(Vec<FormField>),
    Text(String),
}

/// A part of a URL or of JSON. They are told apart when the step is read, so that no value can change their form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ApiPart {
    /// It is sent as it is.
    Plain(String),
    /// The content of a JSON string.
    Text(String),
    /// A placeholder. In a URL its value is percent-encoded, and in JSON it is one value.
    Value(String),
}

impl ApiRequest {
    pub fn new(method: String, url: Vec<ApiPart>) -> Self {
        Self { method, url, headers: Vec::new(), basic_auth: None, body: None }
    }

    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        let body = match &mut self.body {
            Some(ApiBody::Json(parts)) => parts.iter_mut().map(ApiPart::text_mut).collect(),
            Some(ApiBody::Form(fields)) => fields.iter_mut().flat_map(name_and_value).collect(),
            Some(ApiBody::Text(text)) => vec![text],
            None => Vec::new(),
        };
        let credentials = self.basic_auth.iter_mut().flat_map(|auth| [&mut auth.username, &mut auth.password]);
        let (url, headers) = (self.url.iter_mut(), self.headers.iter_mut().flat_map(name_and_value));
        url.map(ApiPart::text_mut).chain(headers).chain(credentials).chain(body).collect()
    }
}

fn name_and_value(field: &mut FormField) -> [&mut String; 2] {
    [&mut field.name, &mut field.value]
}

impl ApiPart {
    pub fn text(&self) -> &str {
        let (Self::Plain(text) | Self::Text(text) | Self::Value(text)) = self;
        text
    }

    fn text_mut(&mut self) -> &mut String {
        let (Self::Plain(text) | Self::Text(text) | Self::Value(text)) = self;
        text
    }
}

/// In brief, for messages that have no printer at hand.
impl fmt::Display for ApiRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Send {} {}", self.method, self.url.iter().map(ApiPart::text).collect::<String>())
    }
}

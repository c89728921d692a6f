//! From a request as it is written to what is sent. Each value is encoded for the place that it has.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use troupe_protocol::{ApiBody, ApiPart, ApiRequest, Credentials, FormField};

use super::parts::{is_placeholder, json_parts, json_string, json_value, percent_encoded};
use super::problems::{header_problem, size_problem};
use crate::template::{Piece, fill_all, pieces};
use crate::{Secrets, resolve_address};

/// It holds the values of secrets, and so has no `Debug`.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct FilledRequest {
    pub method: String,
    /// Absolute.
    pub url: String,
    pub headers: Vec<(String, String)>,
    /// With the type that it has unless a header gives another.
    pub body: Option<(&'static str, String)>,
    /// The texts of the URL, the headers and the body before they were encoded, in which a secret can be recognised.
    pub plain_texts: Vec<String>,
}

impl FilledRequest {
    /// The value of an `Authorization` header.
    pub fn basic_auth(Credentials { username, password }: &Credentials) -> String {
        format!("Basic {}", BASE64_STANDARD.encode(format!("{username}:{password}")))
    }
}

struct Filler<'a> {
    vars: &'a BTreeMap<String, String>,
    secrets: &'a Secrets,
    filled: Vec<String>,
}

/// `base_url` is filled in already. The error may quote a secret.
pub fn fill_request(
    request: &ApiRequest,
    base_url: Option<&str>,
    vars: &BTreeMap<String, String>,
    secrets: &Secrets,
) -> Result<FilledRequest, String> {
    let mut filler = Filler { vars, secrets, filled: Vec::new() };
    let url = resolve_address(&filler.url(&request.url)?, base_url).map_err(|error| error.to_string())?;
    let mut headers = filler.fields(&request.headers)?;
    if let Some(Credentials { username, password }) = &request.basic_auth {
        let credentials = Credentials { username: filler.text(username)?, password: filler.text(password)? };
        headers.push(("Authorization".to_owned(), FilledRequest::basic_auth(&credentials)));
    }
    let body = request.body.as_ref().map(|body| filler.body(body)).transpose()?;
    let in_headers = headers.iter().find_map(|(name, value)| header_problem(name, value));
    if let Some(problem) = in_headers.or_else(|| size_problem(body.as_ref()?.1.len())) {
        return Err(problem);
    }
    Ok(FilledRequest { method: request.method.clone(), url, headers, body, plain_texts: filler.filled })
}

impl Filler<'_> {
    fn text(&mut self, template: &str) -> Result<String, String> {
        let text = fill_all(template, self.vars, self.secrets).map_err(|error| error.to_string())?;
        self.filled.push(text.clone());
        Ok(text)
    }

    fn fields(&mut self, fields: &[FormField]) -> Result<Vec<(String, String)>, String> {
        fields.iter().map(|field| Ok((self.text(&field.name)?, self.text(&field.value)?))).collect()
    }

    fn url(&mut self, parts: &[ApiPart]) -> Result<String, String> {
        let mut url = String::new();
        for part in parts {
            let text = self.text(part.text())?;
            let is_value = matches!(part, ApiPart::Value(_));
            // `DELETE /orders/${id}` must not become `DELETE /orders/`. No encoding keeps dots from being resolved.
            if text.is_empty() && !url.contains('?') || is_value && !url.contains('?') && [".", ".."].contains(&&*text)
            {
                return Err(format!("a value in the URL's path is \"{text}\", which would make it another path"));
            }
            url += &if is_value { percent_encoded(&text) } else { text };
        }
        Ok(url)
    }

    fn body(&mut self, body: &ApiBody) -> Result<(&'static str, String), String> {
        Ok(match body {
            ApiBody::Json(parts) => ("application/json", self.whole_json(parts)?),
            ApiBody::Form(fields) => {
                let mut form = url::form_urlencoded::Serializer::new(String::new());
                ("application/x-www-form-urlencoded", form.extend_pairs(self.fields(fields)?).finish())
            }
            ApiBody::Text(text) => ("text/plain; charset=utf-8", self.text(text)?),
            _ => return Err("this Troupe does not know that kind of body".to_owned()),
        })
    }

    /// A body that is one phrase's argument or one variable is JSON that the author wrote, with values of its own.
    fn whole_json(&mut self, parts: &[ApiPart]) -> Result<String, String> {
        let [ApiPart::Value(template)] = parts else { return self.json(parts) };
        let name = is_placeholder(template).then(|| &template[2..template.len() - 1]);
        let vars = self.vars;
        self.json(&json_parts(name.and_then(|name| vars.get(name)).unwrap_or(template))?)
    }

    fn json(&mut self, parts: &[ApiPart]) -> Result<String, String> {
        let filled = |part: &ApiPart| match part {
            ApiPart::Plain(text) => Ok(text.clone()),
            ApiPart::Text(template) => self.text(template).map(|text| json_string(&text)),
            ApiPart::Value(template) => self.text(template).map(|text| json_value(&text)),
        };
        parts.iter().map(filled).collect()
    }
}

/// Fills in a JSON path. A value cannot end the quotes that it stands in.
pub fn fill_path(path: &str, vars: &BTreeMap<String, String>, secrets: &Secrets) -> Result<String, String> {
    let filled = |(piece, spelling)| {
        let text = fill_all(spelling, vars, secrets).map_err(|error| error.to_string())?;
        Ok(match piece {
            Piece::Placeholder(_) => text.replace('\\', "\\\\").replace('\'', "\\u0027").replace('"', "\\u0022"),
            _ => text,
        })
    };
    pieces(path).map(filled).collect()
}

pub fn percent_decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

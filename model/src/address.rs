//! Which API a model is called through, and at which URL, given the base URL that a user wrote.

use url::Url;

use super::ModelSetupError;

const CHAT: &str = "/chat/completions";
const RESPONSES: &str = "/responses";
const AZURE_DEPLOYMENTS: &str = "/openai/deployments/";
const AZURE_HOSTS: [&str; 3] = [".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wire {
    Anthropic,
    /// OpenAI's Chat Completions, which most other servers speak too.
    Chat,
    /// OpenAI's Responses.
    Responses,
    Gemini,
}

pub(super) fn parse(base: &str) -> Result<Url, ModelSetupError> {
    let url = Url::parse(base).map_err(|cause| ModelSetupError::BadUrl(cause.to_string()))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(ModelSetupError::BadUrl("it must begin with http:// or https://".to_owned()));
    }
    Ok(url)
}

pub(super) fn names_responses(base: &Url) -> bool {
    base.path().trim_end_matches('/').ends_with(RESPONSES)
}

pub(super) fn is_azure(base: &Url) -> bool {
    let host = base.host_str().unwrap_or_default();
    azure_deployment(base).is_some() || AZURE_HOSTS.iter().any(|end| host.ends_with(end))
}

/// The name in a URL of Azure's that leads to one deployment.
pub(super) fn azure_deployment(base: &Url) -> Option<&str> {
    base.path().split_once(AZURE_DEPLOYMENTS)?.1.split('/').next().filter(|name| !name.is_empty())
}

pub(super) fn call_url(base: &Url, wire: Wire, model: &str) -> Url {
    let path = base.path().trim_end_matches('/');
    let with_path = |path: String| {
        let mut url = base.clone();
        url.set_path(&path);
        url
    };
    let (version, call) = match wire {
        Wire::Anthropic => ("/v1", "/messages".to_owned()),
        Wire::Chat => ("/v1", CHAT.to_owned()),
        Wire::Responses => ("/v1", RESPONSES.to_owned()),
        Wire::Gemini => ("/v1beta", format!("/models/{}:generateContent", model.trim_start_matches("models/"))),
    };
    if path.ends_with(&call) {
        return with_path(path.to_owned());
    }
    let is_version = |part: &str| matches!(part.as_bytes(), [b'v', b'0'..=b'9', ..]);
    match (wire, path.split_once(AZURE_DEPLOYMENTS)) {
        (Wire::Chat, Some(_)) => with_path(format!("{path}{call}")),
        // A deployment has no Responses of its own, and `/openai/v1` takes no dated version.
        (Wire::Responses, Some((root, _))) => without_api_version(with_path(format!("{root}/openai/v1{call}"))),
        (Wire::Responses, None) if path.ends_with(CHAT) => with_path(format!("{}{call}", path.trim_end_matches(CHAT))),
        (Wire::Chat | Wire::Responses, None) if is_azure(base) && matches!(path, "" | "/openai") => {
            without_api_version(with_path(format!("/openai/v1{call}")))
        }
        _ if path.split('/').any(is_version) => with_path(format!("{path}{call}")),
        _ => with_path(format!("{path}{version}{call}")),
    }
}

fn without_api_version(mut url: Url) -> Url {
    let pairs = url.query().unwrap_or_default().split('&').filter(|pair| !pair.starts_with("api-version="));
    let query = pairs.collect::<Vec<_>>().join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    fn called(base: &str, wire: Wire) -> String {
        call_url(&parse(base).unwrap(), wire, "m").into()
    }

    #[test]
    fn a_version_is_added_only_to_a_url_that_has_none() {
        for (base, expected) in [
            ("http://m.test", "http://m.test/v1/chat/completions"),
            ("http://m.test/v1/", "http://m.test/v1/chat/completions"),
            ("http://m.test/api/?a=1", "http://m.test/api/v1/chat/completions?a=1"),
            ("http://m.test/v1beta/openai", "http://m.test/v1beta/openai/chat/completions"),
            ("http://m.test/x/chat/completions", "http://m.test/x/chat/completions"),
        ] {
            assert_eq!(called(base, Wire::Chat), expected);
        }
    }

    #[test]
    fn responses_lie_beside_chat_completions() {
        for base in ["http://m.test", "http://m.test/v1/chat/completions", "http://m.test/v1/responses/"] {
            assert_eq!(called(base, Wire::Responses), "http://m.test/v1/responses");
        }
    }

    #[test]
    fn azures_urls_lead_to_its_own_paths() {
        let (deployment, dated) =
            ("/openai/deployments/d?api-version=1", "/openai/deployments/d/chat/completions?api-version=1");
        for (base, chat) in [
            ("", "/openai/v1/chat/completions"),
            ("/openai/?api-version=1", "/openai/v1/chat/completions"),
            ("/openai/v1/", "/openai/v1/chat/completions"),
            (deployment, dated),
            (dated, dated),
        ] {
            let at = |path: &str| format!("https://r.openai.azure.com{path}");
            assert_eq!(called(&at(base), Wire::Chat), at(chat));
            assert_eq!(called(&at(base), Wire::Responses), at("/openai/v1/responses"));
        }
    }
}

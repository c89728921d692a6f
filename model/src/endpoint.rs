//! Where a model's requests go and with which credentials, which no message may show.

use base64::prelude::{BASE64_STANDARD, Engine};
use genai::adapter::AdapterKind;
use genai::resolver::AuthData;
use genai::{Headers, ModelIden, ServiceTarget};
use percent_encoding::percent_decode_str;
use secrecy::ExposeSecret;
use url::Url;

use super::address::{self, Wire};
use super::family::Family;
use super::{ModelOptions, ModelSetupError};

const OPENAI_HOST: &str = "api.openai.com";

pub(super) struct Endpoint {
    pub wire: Wire,
    /// Without the provider.
    pub model: String,
    pub family: Family,
    /// Whether the user gave the URL.
    pub is_custom: bool,
    /// Whether the provider is one with list prices.
    pub is_branded: bool,
    pub is_azure: bool,
    base: Url,
    headers: Vec<(&'static str, String)>,
    /// Longest first, so that none is left half hidden.
    credentials: Vec<String>,
}

impl Endpoint {
    pub fn new(options: &ModelOptions, variable: impl Fn(&str) -> Option<String>) -> Result<Self, ModelSetupError> {
        let name = &options.name;
        let parts = name.split_once('/').filter(|(provider, model)| !provider.is_empty() && !model.trim().is_empty());
        let (provider, model) = parts.ok_or_else(|| ModelSetupError::BadName(name.clone()))?;
        let (wire, home) = match provider {
            "anthropic" => (Wire::Anthropic, Some(("https://api.anthropic.com", "ANTHROPIC_API_KEY"))),
            "openai" => (Wire::Chat, Some(("https://api.openai.com", "OPENAI_API_KEY"))),
            "gemini" => (Wire::Gemini, Some(("https://generativelanguage.googleapis.com", "GEMINI_API_KEY"))),
            "openai-compatible" => (Wire::Chat, None),
            other => return Err(ModelSetupError::UnknownProvider(other.to_owned())),
        };
        let given = options.key.as_ref().map(|key| key.expose_secret().to_owned());
        let keys = [given, variable("TROUPE_MODEL_KEY"), home.and_then(|(_, usual)| variable(usual))];
        let key = keys.iter().flatten().map(|key| key.trim()).find(|key| !key.is_empty());
        if key.is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(ModelSetupError::BadKey);
        }
        let base = match (options.url.as_deref(), home) {
            (Some(url), _) => url,
            (None, Some((url, _))) if key.is_some() => url,
            (None, Some((_, variable))) => return Err(ModelSetupError::MissingKey { model: name.clone(), variable }),
            (None, None) => return Err(ModelSetupError::MissingUrl(name.clone())),
        };
        let (mut url, family) = (address::parse(base)?, Family::of(model));
        let is_azure = wire == Wire::Chat && address::is_azure(&url);
        let prefers_responses = url.host_str() == Some(OPENAI_HOST) && family.is_openai_reasoning_model();
        let is_responses = wire == Wire::Chat && (prefers_responses || address::names_responses(&url));
        let wire = if is_responses { Wire::Responses } else { wire };

        let mut credentials: Vec<String> = key.iter().map(|key| key.to_string()).collect();
        let mut headers = Vec::from_iter(key.map(|key| match wire {
            Wire::Anthropic => ("x-api-key", key.to_owned()),
            Wire::Chat | Wire::Responses => ("authorization", format!("Bearer {key}")),
            Wire::Gemini => ("x-goog-api-key", key.to_owned()),
        }));
        if wire == Wire::Anthropic {
            headers.push(("anthropic-version", "2023-06-01".to_owned()));
        }
        // Azure wants a key in a header of its own, and a token of Entra's, which is a JWT, as a bearer.
        headers.extend(key.filter(|key| is_azure && !key.starts_with("eyJ")).map(|key| ("api-key", key.to_owned())));
        if let Some((basic, forms)) = take_login(&mut url) {
            headers.retain(|(name, _)| *name != "authorization");
            headers.push(("authorization", format!("Basic {basic}")));
            credentials.extend(forms.into_iter().chain([basic]));
        }
        credentials.extend(credentials_in_query(&url));
        credentials.retain(|credential| !credential.is_empty());
        credentials.sort_by_key(|credential| std::cmp::Reverse(credential.len()));
        let (is_custom, is_branded) = (options.url.is_some(), home.is_some());
        Ok(Self {
            wire,
            model: model.to_owned(),
            family,
            is_custom,
            is_branded,
            is_azure,
            base: url,
            headers,
            credentials,
        })
    }

    /// URL and headers are given whole, because genai would insist on a key and put a path after a query.
    pub fn target(&self, wire: Wire) -> ServiceTarget {
        // From a name in OpenAI's format, genai would turn caching off for "gpt-6" and ask for "qwen-max" as "qwen".
        // So it is given none, and the name goes in with the request's other fields.
        let (adapter, name) = match wire {
            Wire::Anthropic => (AdapterKind::Anthropic, self.model.as_str()),
            Wire::Chat => (AdapterKind::OpenAI, "unnamed"),
            Wire::Responses => (AdapterKind::OpenAIResp, "unnamed"),
            Wire::Gemini => (AdapterKind::Gemini, self.model.as_str()),
        };
        let url = address::call_url(&self.base, wire, &self.model).into();
        ServiceTarget {
            endpoint: genai::resolver::Endpoint::from_owned(format!("{}/", self.origin())),
            auth: AuthData::RequestOverride { url, headers: Headers::from(self.headers.clone()) },
            model: ModelIden::new(adapter, name.to_owned()),
        }
    }

    pub fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }

    pub fn azure_deployment(&self) -> Option<&str> {
        address::azure_deployment(&self.base)
    }

    /// A server may quote the credentials that it refuses.
    pub fn conceal(&self, text: &str) -> String {
        self.credentials.iter().fold(text.to_owned(), |text, credential| text.replace(credential, "***"))
    }
}

/// Each as it is written, which is how a server quotes a URL, and decoded, with `+` as itself and as a space.
fn credentials_in_query(url: &Url) -> Vec<String> {
    let pairs = url.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
    let values = pairs.filter(|(name, _)| names_a_credential(name)).map(|(_, value)| value);
    values.flat_map(|value| [value.to_owned(), decode(value), decode(&value.replace('+', " "))]).collect()
}

fn names_a_credential(parameter: &str) -> bool {
    let parameter = decode(parameter).to_ascii_lowercase();
    parameter.contains("key") || ["token", "secret", "password"].iter().any(|end| parameter.ends_with(end))
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Takes the user and password out of `url`. Returns their Basic token, and the secret one as written and decoded.
fn take_login(url: &mut Url) -> Option<(String, [String; 2])> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let basic = BASE64_STANDARD.encode(format!("{}:{}", decode(url.username()), decode(url.password().unwrap_or(""))));
    let secret = url.password().unwrap_or(url.username()).to_owned();
    url.set_password(None).and(url.set_username("")).ok()?;
    Some((basic, [decode(&secret), secret]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endpoint(name: &str, url: Option<&str>, variables: &[(&str, &str)]) -> Result<Endpoint, ModelSetupError> {
        let options = ModelOptions { url: url.map(str::to_owned), ..ModelOptions::new(name) };
        Endpoint::new(&options, |name| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned()))
    }

    #[test]
    fn responses_is_for_openais_own_reasoning_models_and_for_a_url_that_names_it() {
        for (name, url, expected) in [
            ("openai/gpt-6-sol", None, Wire::Responses),
            ("openai/o4-mini", Some("https://api.openai.com/v1"), Wire::Responses),
            ("openai/gpt-4o", None, Wire::Chat),
            ("openai/gpt-6-sol", Some("http://m.test/v1"), Wire::Chat),
            ("openai-compatible/m", Some("http://m.test/v1/responses"), Wire::Responses),
        ] {
            assert_eq!(endpoint(name, url, &[("OPENAI_API_KEY", "k")]).unwrap().wire, expected, "{name} {url:?}");
        }
    }

    #[test]
    fn azure_gets_a_key_in_its_own_header_but_not_a_token() {
        for (key, expected) in [("abc", true), ("eyJ.a.b", false)] {
            let found = endpoint("openai/m", Some("https://r.openai.azure.com"), &[("TROUPE_MODEL_KEY", key)]).unwrap();
            assert_eq!(found.headers.contains(&("api-key", key.to_owned())), expected);
        }
    }

    #[test]
    fn troupes_key_beats_the_providers_unless_it_is_blank() {
        for (troupe, expected) in [("ours\n", "ours"), (" ", "theirs")] {
            let found = endpoint("gemini/g", None, &[("TROUPE_MODEL_KEY", troupe), ("GEMINI_API_KEY", "theirs")]);
            assert_eq!(found.unwrap().headers, [("x-goog-api-key", expected.to_owned())]);
        }
    }

    #[test]
    fn a_compatible_server_does_not_get_openais_key() {
        let found = endpoint("openai-compatible/org/m", Some("http://m.test"), &[("OPENAI_API_KEY", "k")]).unwrap();
        assert_eq!((found.model.as_str(), found.headers), ("org/m", vec![]));
    }

    #[test]
    fn a_credential_in_the_query_is_concealed_however_its_name_is_cased() {
        let url = "http://m.test?key=one&apiKey=two&access_token=three&api-version=four";
        let found = endpoint("openai-compatible/m", Some(url), &[]).unwrap();
        assert_eq!(found.conceal("one two three four"), "*** *** *** four");
    }

    #[test]
    fn a_credential_in_the_query_is_concealed_as_written_and_decoded() {
        let found = endpoint("openai-compatible/m", Some("http://m.test?client_secret=a+b%2Fc=&n=1"), &[]).unwrap();
        assert_eq!(found.conceal("?client_secret=a+b%2Fc=&n=1, a+b/c=, a b/c="), "?client_secret=***&n=1, ***, ***");
    }

    #[test]
    fn a_bad_choice_is_refused_without_quoting_a_credential() {
        for (name, url, key, expected) in [
            ("gpt-4o", None, "", "PROVIDER/NAME"),
            ("openai/", None, "", "PROVIDER/NAME"),
            ("ollama/m", None, "", "\"ollama\" is not a model provider"),
            ("openai-compatible/m", None, "hunter2", "--model-url"),
            ("anthropic/m", None, "", "ANTHROPIC_API_KEY"),
            ("openai/m", None, "hunter2\nmore", "HTTP header"),
            ("openai/m", Some("http://u:hunter2@m.test:port"), "", "invalid port"),
            ("openai/m", Some("u:hunter2@m.test"), "", "http://"),
        ] {
            let message = endpoint(name, url, &[("TROUPE_MODEL_KEY", key)]).err().unwrap().to_string();
            assert!(message.contains(expected) && !message.contains("hunter2"), "{message}");
        }
    }
}

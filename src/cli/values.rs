//! Readers of flags' values.

use std::time::Duration;

use serde::de::DeserializeOwned;
use troupe::api::Time;
use url::Url;

/// `500ms`, `5s`, `2m`, or a number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    text.parse().map(|Time(duration)| duration).map_err(str::to_owned)
}

pub fn server_url(text: &str) -> Result<Url, String> {
    let is_plain = |url: &Url| url.query().is_none() && url.fragment().is_none();
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && is_plain(url));
    url.ok_or_else(|| "use a URL such as http://127.0.0.1:7700".to_owned())
}

pub fn base_url(text: &str) -> Result<String, String> {
    troupe_worker::check_base_url(text).map(|()| text.to_owned()).map_err(|error| error.to_string())
}

/// In millionths of a dollar.
pub fn dollars(text: &str) -> Result<u64, String> {
    let amount = text.trim_start_matches('$').parse::<f64>().ok().filter(|amount| amount.is_finite() && *amount >= 0.0);
    amount
        .map(|amount| (amount * 1e6).round() as u64)
        .ok_or_else(|| "use an amount in US dollars, such as 2.50".to_owned())
}

/// One of the names that the type has in JSON.
pub fn named<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_value(text.into()).map_err(|error| error.to_string())
}

pub fn secret_host(text: &str) -> Result<(String, troupe::HostPattern), String> {
    let (name, host) = text.split_once('=').ok_or("write it as NAME=HOST")?;
    Ok((name.trim().to_owned(), host.parse().map_err(|error| format!("{error}"))?))
}

pub fn variable(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    troupe::batch::check_var_name(name).map(|()| (name.to_owned(), value.to_owned()))
}

/// A time, or 0.
pub fn age(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text).map_err(|_| "use a time such as 12h or 30d".to_owned())
}

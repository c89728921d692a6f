//! Which failures of a call are worth another try, and how long to wait for it.

use std::error::Error;
use std::time::{Duration, SystemTime};

use genai::webc;
use serde_json::Value;

const FIRST_WAIT: Duration = Duration::from_millis(500);
/// An overload or a rate limit seldom ends within seconds. Tripled each time, four waits come to a minute.
const FIRST_WAIT_WHEN_BUSY: Duration = Duration::from_millis(1_500);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub(super) struct Failure {
    /// May quote the server at any length, credentials included.
    pub cause: String,
    pub is_transient: bool,
    /// Of the server's answer, if one came and was an error.
    pub status: Option<u16>,
    retry_after: Option<Duration>,
}

impl Failure {
    pub fn transient(cause: String) -> Self {
        Self { cause, is_transient: true, status: None, retry_after: None }
    }

    /// Gateways report an outage behind them with status 200, so this is worth another try.
    pub fn unreadable(body: &str) -> Self {
        Self::transient(format!("the server's answer is not a model's: {}", message_in(body)))
    }

    /// The wait after `retries` earlier ones. `jitter`, from 0 to 1, keeps workers from coming back together.
    pub fn wait(&self, retries: u32, jitter: f64) -> Duration {
        let grown = |first: Duration, factor: u32| first.saturating_mul(factor.saturating_pow(retries));
        let is_busy = matches!(self.status, Some(429 | 503 | 529));
        match self.retry_after.or(is_busy.then(|| grown(FIRST_WAIT_WHEN_BUSY, 3))) {
            Some(least) => least.min(LONGEST_WAIT).mul_f64(1.0 + jitter / 4.0),
            None => grown(FIRST_WAIT, 2).min(LONGEST_WAIT).mul_f64(1.0 - jitter / 2.0),
        }
    }

    fn of_status(status: u16, body: &str, retry_after: Option<Duration>) -> Self {
        let error = error_in(body);
        // OpenAI reports an empty account as a rate limit.
        let is_unpaid = error["code"] == "insufficient_quota";
        Self {
            cause: format!("status {status}: {}", message_in(body)),
            is_transient: matches!(status, 408 | 409 | 429 | 500..=599) && !is_unpaid,
            status: Some(status),
            retry_after: retry_after.or_else(|| retry_delay(&error)),
        }
    }
}

impl From<genai::Error> for Failure {
    fn from(error: genai::Error) -> Self {
        match error {
            genai::Error::WebModelCall { webc_error, .. } => Self::from(webc_error),
            other => Self { is_transient: false, ..Self::transient(other.to_string()) },
        }
    }
}

impl From<webc::Error> for Failure {
    fn from(error: webc::Error) -> Self {
        match error {
            webc::Error::ResponseFailedStatus { status, body, headers } => {
                let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
                let asked = retry_after(header("retry-after-ms"), header("retry-after"), SystemTime::now());
                Self::of_status(status.as_u16(), &body, asked)
            }
            webc::Error::ResponseFailedNotJson { body, .. } | webc::Error::ResponseFailedInvalidJson { body, .. } => {
                Self::unreadable(&body)
            }
            webc::Error::Reqwest(error) => {
                let error = error.without_url();
                let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
                Self::transient(format!("the connection failed: {}", causes.last().unwrap_or(&error)))
            }
            other => Self::transient(other.to_string()),
        }
    }
}

/// Google's OpenAI-compatible API puts it in a list.
fn error_in(body: &str) -> Value {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    json.get(0).unwrap_or(&json)["error"].clone()
}

fn message_in(body: &str) -> String {
    let error = error_in(body);
    let message = error["message"].as_str().unwrap_or(body);
    // OpenRouter's own message only says that the provider behind it refused.
    error["metadata"]["raw"].as_str().map_or_else(|| message.to_owned(), |raw| format!("{message}: {raw}"))
}

/// Gemini asks for a wait in the body, as in `"retryDelay": "45s"`.
fn retry_delay(error: &Value) -> Option<Duration> {
    let delay = error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}

fn retry_after(milliseconds: Option<&str>, seconds_or_date: Option<&str>, now: SystemTime) -> Option<Duration> {
    let number = |text: &str, per_second: f64| {
        let seconds = text.trim().parse::<f64>().ok().filter(|number| *number >= 0.0)? / per_second;
        Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    };
    let date = |text| Some(httpdate::parse_http_date(text).ok()?.duration_since(now).unwrap_or_default());
    milliseconds
        .and_then(|text| number(text, 1000.0))
        .or_else(|| seconds_or_date.and_then(|text| number(text, 1.0).or_else(|| date(text))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_as_milliseconds_seconds_or_a_date() {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(10);
        let read = |milliseconds, other| retry_after(milliseconds, Some(other), now).map(|wait| wait.as_millis());
        assert_eq!(read(Some("250"), "7"), Some(250));
        assert_eq!(read(Some("soon"), "7"), Some(7000));
        assert_eq!(read(None, "Thu, 01 Jan 1970 00:00:13 GMT"), Some(3000));
        assert_eq!(read(None, "Thu, 01 Jan 1970 00:00:01 GMT"), Some(0));
        assert_eq!((read(None, "-1"), read(None, "NaN")), (None, None));
    }

    #[test]
    fn waits_double_up_to_a_cap() {
        let failure = Failure::of_status(500, "", None);
        assert_eq!(
            [0, 1, 2, u32::MAX].map(|retries| failure.wait(retries, 0.0).as_millis()),
            [500, 1000, 2000, 60_000]
        );
        assert_eq!(failure.wait(1, 1.0), FIRST_WAIT);
    }

    #[test]
    fn an_overload_that_names_no_wait_gets_a_minute_in_all() {
        for status in [429, 503, 529] {
            let failure = Failure::of_status(status, "", None);
            assert_eq!((0..4).map(|retries| failure.wait(retries, 0.0)).sum::<Duration>().as_secs(), 60);
        }
    }

    #[test]
    fn the_wait_that_a_server_asks_for_is_kept_up_to_a_cap() {
        let asking = |seconds| Failure::of_status(429, "", retry_after(None, Some(seconds), SystemTime::UNIX_EPOCH));
        assert_eq!([0.0, 1.0].map(|jitter| asking("8").wait(0, jitter).as_secs()), [8, 10]);
        assert_eq!(asking("1e300").wait(0, 0.0), LONGEST_WAIT);
    }

    #[test]
    fn geminis_wait_is_read_from_the_body() {
        let body = r#"{"error": {"message": "Slow down", "details": [{"violations": []}, {"retryDelay": "45.5s"}]}}"#;
        for body in [body.to_owned(), format!("[{body}]")] {
            let failure = Failure::of_status(429, &body, None);
            assert_eq!((failure.wait(0, 0.0).as_millis(), failure.cause.as_str()), (45_500, "status 429: Slow down"));
        }
    }

    #[test]
    fn an_empty_account_is_not_tried_again() {
        assert!(!Failure::of_status(429, r#"{"error": {"code": "insufficient_quota"}}"#, None).is_transient);
    }
}

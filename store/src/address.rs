//! A server's URL: its options, and how it may be printed.

use percent_encoding::percent_decode_str;

use crate::StoreError;

const LONGEST_NAMESPACE: usize = 40;

/// Taken apart as text, since a URL that lists several hosts is none to a parser.
pub(crate) struct Address {
    pub(crate) scheme: String,
    /// With its `@`, or empty.
    pub(crate) login: String,
    pub(crate) hosts: String,
    /// Without its first `/`.
    pub(crate) path: String,
    options: Vec<(String, String)>,
    printable: String,
}

impl Address {
    pub(crate) fn parse(url: &str) -> Option<Self> {
        let (scheme, rest) = url.split_once("://")?;
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (login, rest) = rest.split_at(rest.rfind('@').map_or(0, |at| at + 1));
        let (hosts, path) = rest.split_once('/').unwrap_or((rest, ""));
        let option = |pair: &str| pair.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
        let options = query.split('&').filter(|pair| !pair.is_empty()).map(option).collect::<Option<_>>()?;
        // Such a password would be taken for a host, which errors name.
        let [scheme, login, hosts, path] = [scheme, login, hosts, path].map(str::to_owned);
        (!login.contains(['/', '#'])).then(|| Self {
            scheme,
            login,
            hosts,
            path,
            options,
            printable: printable_url(url),
        })
    }

    pub(crate) fn refusal(&self) -> StoreError {
        StoreError::BadUrl(self.printable.clone())
    }

    pub(crate) fn take_option(&mut self, name: &str) -> Option<String> {
        let (_, value) = self.options.extract_if(.., |(own, _)| own == name).last()?;
        Some(percent_decode_str(&value).decode_utf8_lossy().into_owned())
    }

    /// It ends up in keys and in SQL.
    pub(crate) fn take_namespace(&mut self) -> Result<Option<String>, StoreError> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        match self.take_option("namespace") {
            Some(name) if !(1..=LONGEST_NAMESPACE).contains(&name.len()) || !name.bytes().all(is_plain) => {
                Err(StoreError::BadOption(format!(
                    "a namespace is up to {LONGEST_NAMESPACE} letters, digits, '-' and '_', not {name:?}"
                )))
            }
            name => Ok(name),
        }
    }

    /// Of any that has not been taken, but for those that the client knows: a mistyped namespace would mean none.
    pub(crate) fn warn_of_options(&self, known: &[&str]) {
        if self.options.iter().any(|(name, _)| !known.contains(&name.as_str())) {
            tracing::warn!("{} has an option that Troupe does not know", self.printable);
        }
    }

    /// With the options that have not been taken.
    pub(crate) fn to_url(&self) -> String {
        let Self { scheme, login, hosts, path, options, .. } = self;
        let query: Vec<String> = options.iter().map(|(name, value)| format!("{name}={value}")).collect();
        format!("{scheme}://{login}{hosts}/{path}{}{}", if query.is_empty() { "" } else { "?" }, query.join("&"))
    }
}

/// `url` without its user and passwords. It works on text, since a URL that does not parse gets printed too.
pub fn printable_url(url: &str) -> String {
    if url.starts_with("sqlite:") {
        return url.to_owned();
    }
    let start = url.find("://").map_or(0, |at| at + 3);
    // A password that is an option may hold `&` or `@`, so all after it is hidden.
    let option = url.to_ascii_lowercase().match_indices("pass").find_map(|(at, _)| {
        let name =
            url[at..].find(|next: char| !next.is_ascii_alphabetic()).filter(|end| url[at + end..].starts_with('='));
        name.map(|end| at + end + 1)
    });
    let (shown, tail) = option.map_or((url, ""), |value| (&url[..value], "***"));
    let login_goes_on = option.is_some_and(|value| url[value..].contains('@')) && !shown.contains('@');
    match shown.rfind('@').filter(|at| *at >= start) {
        _ if login_goes_on => format!("{}***", &url[..start.min(shown.len())]),
        Some(at) => format!("{}***{}{tail}", &url[..start], &shown[at..]),
        None => format!("{shown}{tail}"),
    }
}

/// rustls panics where a program has two kinds built in and has chosen none.
pub(crate) fn choose_cryptography() {
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
}

#[cfg(test)]
mod tests {
    use super::printable_url;

    #[test]
    fn a_password_is_not_printed() {
        for (url, printed) in [
            ("redis://qa:p@ss/w@host:1/0", "redis://***@host:1/0"),
            ("qa:pw@host", "***@host"),
            ("redis://host?namespace=compass", "redis://host?namespace=compass"),
            (
                "postgres://qa@host/db?sslmode=require&password=a&b@c",
                "postgres://***@host/db?sslmode=require&password=***",
            ),
            (
                "redis+sentinel://a:1,b:2/main?sentinel_password=x",
                "redis+sentinel://a:1,b:2/main?sentinel_password=***",
            ),
            ("redis://qa:mypass=word@host", "redis://***"),
            ("host=db password=x", "host=db password=***"),
        ] {
            assert_eq!(printable_url(url), printed);
        }
    }
}

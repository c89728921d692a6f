//! The addresses and imports in a style sheet.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

const STRING: &str = r#"(?:"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\(?s:.))*')"#;

/// Comments and strings are matched too, so that nothing inside them is.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let url = format!(r#"(?i-u:url)\([ \t\r\n]*(?:{STRING}|[^)"']*)[ \t\r\n]*\)"#);
    let import = format!(r"@import[ \t\r\n]*(?<imported>{url}|{STRING})(?<conditions>[^;{{}}]*);?");
    let pattern = format!(r"(?<comment>/\*(?s:.)*?\*/)|{import}|@namespace[^;]*;|(?<url>{url})|\\(?s:.)|{STRING}");
    Regex::new(&pattern).expect("a valid pattern")
});
static IMPORT_CONDITIONS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?s)^(?<layer>layer(?:\((?<name>[^)]*)\))?)? *(?:supports(?<supports>\(.*\)))?(?<media>.*)$";
    Regex::new(pattern).expect("a valid pattern")
});

pub(super) struct Import {
    pub(super) place: Range<usize>,
    pub(super) address: String,
    conditions: String,
}

impl Import {
    /// The imported sheet as rules that can stand in its place.
    pub(super) fn around(&self, mut css: String) -> String {
        let Some(parts) = IMPORT_CONDITIONS.captures(self.conditions.trim()) else { return css };
        if parts.name("layer").is_some() {
            css = format!("@layer {} {{\n{css}\n}}", parts.name("name").map_or("", |name| name.as_str()));
        }
        if let Some(supports) = parts.name("supports") {
            css = format!("@supports {} {{\n{css}\n}}", supports.as_str());
        }
        under_media(css, &parts["media"])
    }
}

pub(super) fn under_media(css: String, media: &str) -> String {
    if matches!(media.trim(), "" | "all") { css } else { format!("@media {} {{\n{css}\n}}", media.trim()) }
}

pub(super) fn imports(css: &str) -> Vec<Import> {
    if !css.contains("@import") {
        return Vec::new();
    }
    let import = |found: Captures<'_>| {
        let address = address_in(found.name("imported")?.as_str());
        Some(Import { place: found.get(0)?.range(), address, conditions: found["conditions"].to_owned() })
    };
    TOKEN.captures_iter(css).filter_map(import).collect()
}

/// With each `url()` replaced, and without comments and imports.
pub(super) fn with_addresses(css: &str, mut replace: impl FnMut(&str) -> String) -> String {
    let replaced = TOKEN.replace_all(css, |found: &Captures<'_>| match found.name("url") {
        Some(url) => match address_in(url.as_str()) {
            address if address.starts_with('#') => url.as_str().to_owned(),
            address => format!("url(\"{}\")", replace(&address)),
        },
        None if found.name("comment").or(found.name("imported")).is_some() => String::new(),
        None => found[0].to_owned(),
    });
    replaced.into_owned()
}

/// `token` is a `url()` or a string.
fn address_in(token: &str) -> String {
    let inner = if token.starts_with(['"', '\'']) { token } else { token[4..token.len() - 1].trim() };
    let mut chars = if inner.starts_with(['"', '\'']) { &inner[1..inner.len() - 1] } else { inner }.chars().peekable();
    let mut address = String::new();
    while let Some(own) = chars.next() {
        if own != '\\' {
            address.push(own);
            continue;
        }
        let digits: String = std::iter::from_fn(|| chars.next_if(char::is_ascii_hexdigit)).take(6).collect();
        match u32::from_str_radix(&digits, 16) {
            Ok(code) => {
                chars.next_if_eq(&' ');
                address.extend(char::from_u32(code));
            }
            Err(_) => address.extend(chars.next().filter(|escaped| *escaped != '\n')),
        }
    }
    address
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_replaced_but_not_in_strings_or_comments() {
        let css = r#"/* url(a) */a{b:URL( c.png );content:"url(d)";e:url('f\'\41 )');g:url(#h)}.i\"{j:url("k")}"#;
        let expected = r#"a{b:url("<c.png>");content:"url(d)";e:url("<f'A)>");g:url(#h)}.i\"{j:url("<k>")}"#;
        assert_eq!(with_addresses(css, |address| format!("<{address}>")), expected);
    }

    #[test]
    fn an_import_keeps_its_layer_and_its_media() {
        let found = imports(r#"@import "a;b.css"; /* @import "no"; */ @import url(c.css) layer(base) print;"#);
        let inlined: Vec<_> = found.iter().map(|import| (&*import.address, import.around("p{}".into()))).collect();
        assert_eq!(inlined, [("a;b.css", "p{}".into()), ("c.css", "@media print {\n@layer base {\np{}\n}\n}".into())]);
    }
}

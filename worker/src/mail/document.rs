//! The page that shows an email. The browser serves it with a policy that lets no script of its own run.

use html_escape::{encode_double_quoted_attribute, encode_text};
use linkify::{LinkFinder, LinkKind};
use serde::Deserialize;

/// A message as Mailpit gives it.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Body {
    subject: String,
    text: String,
    #[serde(rename = "HTML")]
    pub(super) html: String,
    #[serde(default)]
    pub(super) inline: Vec<InlinePart>,
}

#[derive(Deserialize)]
pub(super) struct InlinePart {
    #[serde(rename = "PartID")]
    pub(super) part_id: String,
    #[serde(rename = "ContentID")]
    pub(super) content_id: String,
    #[serde(rename = "ContentType")]
    pub(super) content_type: String,
}

/// A document's first title is the one that counts, so its title is the subject.
pub(super) fn document(body: &Body) -> String {
    let content = if body.html.trim().is_empty() { with_links(&body.text) } else { without_refresh(&body.html) };
    format!("<!doctype html><title>{}</title>{content}", encode_text(&body.subject))
}

fn with_links(text: &str) -> String {
    let mut html = String::from(r#"<pre style="white-space: pre-wrap; overflow-wrap: anywhere">"#);
    for span in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
        let words = span.as_str();
        match span.kind().is_some() && (words.starts_with("http://") || words.starts_with("https://")) {
            true => {
                html += &format!(r#"<a href="{}">{}</a>"#, encode_double_quoted_attribute(words), encode_text(words))
            }
            false => html += &encode_text(words),
        }
    }
    html + "</pre>"
}

/// No mail program follows a `<meta http-equiv="refresh">`, and no policy of a page can forbid one. With its hyphen
/// as a character reference, the word is another attribute's name, and the same text.
fn without_refresh(html: &str) -> String {
    let (lower, mut changed, mut end) = (html.to_ascii_lowercase(), String::new(), 0);
    for (start, _) in lower.match_indices("http-equiv") {
        let hyphen = start + "http".len();
        changed.extend([&html[end..hyphen], "&#45;"]);
        end = hyphen + 1;
    }
    changed + &html[end..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_stays_text_and_its_addresses_are_links() {
        let body = Body { subject: "</title>".into(), text: "<b> (http://a.test/?a=1&b=2).".into(), ..Body::default() };
        let (page, url) = (document(&body), "http://a.test/?a=1&amp;b=2");
        assert!(page.starts_with("<!doctype html><title>&lt;/title&gt;</title>"), "{page}");
        assert!(page.ends_with(&format!(r#"&lt;b&gt; (<a href="{url}">{url}</a>).</pre>"#)), "{page}");
    }
}

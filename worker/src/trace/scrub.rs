//! Taking secrets out of a document, also those that are split over its nodes.

use std::collections::BTreeSet;

use troupe_browser::{DocumentCopy, Naming};
use troupe_protocol::{BrowserAction, TracedDocument, TracedNode, fold_space, printable};

use crate::Secrets;
use crate::steps::print_step;
use crate::whole_secrets::WholeSecrets;

/// Of the end of a document that was cut, where the first half of a secret may stand. In bytes.
const DOUBTFUL_END: usize = 1_000;

/// How the texts of neighbouring nodes may read.
#[derive(Clone, Copy)]
enum Joint {
    AsWritten,
    /// As in a row of boxes with a character each.
    Tight,
    /// As in lines or cells with a word each.
    Spaced,
}

/// What scrubbing a document has found.
#[derive(Default)]
pub(super) struct Findings {
    /// The positions of the nodes that had a secret, or a piece of one.
    pub(super) nodes: BTreeSet<usize>,
    /// Of the secrets that were split.
    pieces: Vec<String>,
}

fn text_of(node: &TracedNode) -> &str {
    node.value.as_deref().unwrap_or(&node.text)
}

fn text_mut(node: &mut TracedNode) -> &mut String {
    node.value.as_mut().unwrap_or(&mut node.text)
}

/// Texts and values. `drawn` are the positions of the texts that show, in the order in which they do.
pub(super) fn scrub_texts(nodes: &mut [TracedNode], drawn: &[usize], is_cut: bool, secrets: &Secrets) -> Findings {
    let mut findings = Findings::default();
    if secrets.is_empty() {
        return findings;
    }
    let places = |is_one: fn(&TracedNode) -> bool| (0..nodes.len()).filter(|at| is_one(&nodes[*at])).collect();
    let (texts, values): (Vec<usize>, Vec<usize>) =
        (places(|node| node.tag.is_empty()), places(|node| node.value.is_some()));
    let drawn: Vec<usize> = drawn.iter().copied().filter(|at| *at < nodes.len()).collect();
    for order in [&drawn, &texts, &values] {
        for joint in [Joint::AsWritten, Joint::Tight, Joint::Spaced] {
            scrub_run(nodes, order, joint, secrets, &mut findings);
        }
    }
    for at in values {
        if secrets.has_piece(text_of(&nodes[at]).trim()) {
            *text_mut(&mut nodes[at]) = "••••••••".to_owned();
            findings.nodes.insert(at);
        }
    }
    let mut doubtful = if is_cut { DOUBTFUL_END } else { 0 };
    for node in nodes.iter_mut().rev() {
        if doubtful == 0 {
            break;
        }
        doubtful = doubtful.saturating_sub(std::mem::take(text_mut(node)).trim().len());
    }
    findings
}

/// The first node that has a piece of a secret gets its placeholder, and the others lose their pieces.
fn scrub_run(nodes: &mut [TracedNode], order: &[usize], joint: Joint, secrets: &Secrets, findings: &mut Findings) {
    // Each node's position, where its piece lies in `joined`, and where that piece begins in its own text.
    let (mut joined, mut spans) = (String::new(), Vec::new());
    for &at in order {
        let text = text_of(&nodes[at]);
        let (piece, offset) = match joint {
            Joint::AsWritten => (text, 0),
            Joint::Tight | Joint::Spaced => (text.trim(), text.len() - text.trim_start().len()),
        };
        if !piece.is_empty() {
            spans.push((at, joined.len()..joined.len() + piece.len(), offset));
            joined += piece;
            joined.extend(matches!(joint, Joint::Spaced).then_some(' '));
        }
    }
    // From the end, so that the offsets of those before stay right.
    for secret in secrets.ranges(&joined).into_iter().rev() {
        let first = spans.partition_point(|(_, span, _)| span.end <= secret.start);
        let mut placeholder = secrets.scrub(&joined[secret.clone()]);
        for (at, span, offset) in spans[first..].iter().take_while(|(_, span, _)| span.start < secret.end) {
            let (start, end) = (secret.start.max(span.start), secret.end.min(span.end));
            if end - start < secret.len() && !joined[start..end].trim().is_empty() {
                findings.pieces.push(fold_space(&joined[start..end]));
            }
            let own = start - span.start + offset..end - span.start + offset;
            text_mut(&mut nodes[*at]).replace_range(own, &std::mem::take(&mut placeholder));
            findings.nodes.insert(*at);
        }
    }
}

/// All that [`scrub_texts`] does not.
pub(super) fn scrub_markup(document: &mut TracedDocument, secrets: &Secrets) {
    if secrets.is_empty() {
        return;
    }
    (document.url, document.title) = (secrets.scrub(&document.url), secrets.scrub(&document.title));
    for node in &mut document.nodes {
        // One look at all of it is much faster than one at each part, and nearly always finds nothing.
        let parts = node.attributes.iter().flat_map(|(name, value)| [name.as_str(), value.as_str()]);
        if node.tag.is_empty() || !secrets.shows(&parts.chain([node.tag.as_str()]).collect::<Vec<_>>().join("\u{1}")) {
            continue;
        }
        if secrets.shows(&node.tag) {
            node.tag = "span".to_owned();
        }
        node.attributes.retain(|(name, _)| !secrets.shows(name));
        node.attributes.iter_mut().for_each(|(_, value)| *value = secrets.scrub(value));
    }
}

/// Puts the names of one document's controls into words.
pub(super) struct Namer<'a> {
    whole: WholeSecrets,
    findings: &'a Findings,
    secrets: &'a Secrets,
}

impl<'a> Namer<'a> {
    pub(super) fn new(copy: &DocumentCopy, findings: &'a Findings, secrets: &'a Secrets) -> Self {
        let nodes = if secrets.is_empty() { &[][..] } else { &copy.document.nodes };
        let labels = nodes.iter().flat_map(|node| &node.attributes).map(|(_, value)| value.as_str());
        let texts = nodes.iter().map(text_of).chain(labels.filter(|label| label.len() < DOUBTFUL_END));
        Self { whole: WholeSecrets::in_text(texts.collect::<Vec<_>>().join("\n"), secrets), findings, secrets }
    }

    /// None where they may have a piece of a secret.
    pub(super) fn words(&self, naming: &Naming) -> Option<String> {
        let mut action = naming.action(|target| BrowserAction::Hover { target });
        for text in action.texts_mut() {
            *text = self.secrets.to_template(self.whole.around(text));
            if self.findings.pieces.iter().any(|piece| text.contains(piece.as_str())) {
                return None;
            }
        }
        let step = printable(&self.secrets.scrub(&print_step(&action)));
        step.split_once(' ').map(|(_verb, words)| words.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scrubbed(texts: &[&str], drawn: &[usize], is_cut: bool) -> Vec<String> {
        let secrets: Secrets = [("PW".to_owned(), "héron 42x".to_owned())].into_iter().collect();
        let node = |text: &&str| {
            let mut node = TracedNode::default();
            node.text = (*text).to_owned();
            node
        };
        let mut nodes: Vec<TracedNode> = texts.iter().map(node).collect();
        scrub_texts(&mut nodes, drawn, is_cut, &secrets);
        nodes.into_iter().map(|node| node.text).collect()
    }

    #[test]
    fn a_field_that_kept_only_a_part_of_a_secret_is_blanked() {
        let secrets: Secrets = [("KEY".to_owned(), "k-0123456789".to_owned())].into_iter().collect();
        let mut nodes = ["k-012345", "other"].map(|value| {
            let mut node = TracedNode::default();
            (node.tag, node.value) = ("input".to_owned(), Some(value.to_owned()));
            node
        });
        scrub_texts(&mut nodes, &[], false, &secrets);
        assert_eq!(nodes.map(|node| node.value.unwrap()), ["••••••••", "other"]);
    }

    #[test]
    fn no_piece_of_a_split_secret_is_left() {
        let twice = scrubbed(&["a hé", "ron 4", "2x b HÉRON ", "42x"], &[], false);
        assert_eq!(twice, ["a ${secret.PW}", "", " b ${secret.PW}", ""]);
        assert_eq!(scrubbed(&["héron", "42x"], &[], false), ["${secret.PW}", ""]);
        assert_eq!(scrubbed(&[" hé\n", "\n", " ron 42x."], &[], false), [" ${secret.PW}\n", "\n", " ."]);
        assert_eq!(scrubbed(&["hé", "2x", "hidden", "ron 4"], &[0, 3, 1], false), ["${secret.PW}", "", "hidden", ""]);
        assert_eq!(scrubbed(&["kept", &"a".repeat(1_000), "héron 4"], &[], true), ["kept", "", ""]);
    }
}

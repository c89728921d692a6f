//! Saying how a rebuilt page differs from the one that it stands for, of which the log has only digests.

use troupe_browser::Snapshot;

use crate::Secrets;

/// Of a page with more, the first are compared.
const MOST_CONTROLS: usize = 200;
const DIGITS: usize = 4;
const MOST_NAMED: usize = 3;
const NAME_LENGTH: usize = 80;

/// FNV-1a, folded to 16 bits. It is taken of every control after every action, and only words a message.
fn digest(control: &str) -> String {
    let hash = control.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{:04x}", (hash >> 16) ^ (hash & 0xffff))
}

/// Four digits for each of the page's controls. Secrets are taken out first.
pub(super) fn control_digests(page: &Snapshot, secrets: &Secrets) -> String {
    page.controls.iter().take(MOST_CONTROLS).map(|control| digest(&secrets.scrub(control))).collect()
}

/// What the log has of the page that was to be rebuilt.
pub(super) struct Before<'a> {
    pub(super) url: Option<&'a str>,
    /// As [`control_digests`] gives them.
    pub(super) controls: &'a str,
}

/// `now` came with `status`, and is known to differ from `before` in its URL, its controls or its fields' values.
pub(super) fn differences(before: &Before, now: &Snapshot, status: Option<u16>, secrets: &Secrets) -> String {
    let url = secrets.scrub(&now.url);
    // The log's URLs are cut at a length.
    if let Some(was) = before.url.filter(|was| *was != url && !was.ends_with('…')) {
        return format!("it is now at {url}, and was at {was}");
    } else if let Some(status) = status.filter(|status| *status >= 400) {
        return format!("{url} now answers HTTP {status}");
    } else if before.controls.is_empty() && !now.controls.is_empty() {
        return "its controls or the values of its fields differ from before".to_owned();
    }
    let (mut gone, mut new): (Vec<&[u8]>, _) = (before.controls.as_bytes().chunks(DIGITS).collect(), Vec::new());
    for control in now.controls.iter().take(MOST_CONTROLS) {
        let own = digest(&secrets.scrub(control));
        match gone.iter().position(|old| *old == own.as_bytes()) {
            Some(place) => {
                gone.remove(place);
            }
            None => new.push(secrets.clip(control, NAME_LENGTH)),
        }
    }
    let controls = |count: usize| format!("{count} control{}", if count == 1 { "" } else { "s" });
    let named = new[..new.len().min(MOST_NAMED)].join(", ");
    let parts = [
        (!gone.is_empty()).then(|| format!("lacks {} that it had", controls(gone.len()))),
        (!new.is_empty()).then(|| format!("has {} that it did not have ({named})", controls(new.len()))),
    ];
    match parts.into_iter().flatten().collect::<Vec<_>>().join(", and ") {
        told if !told.is_empty() => format!("it {told}"),
        _ if now.controls.len() > MOST_CONTROLS => "a field's value differs, or a control far down the page".to_owned(),
        _ if control_digests(now, secrets) != before.controls => "its controls are in another order".to_owned(),
        _ => "a field has another value than before".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(url: &str, controls: &[&str], status: u16) -> String {
        let page = |url: &str, controls: &[&str]| -> Snapshot {
            let page = serde_json::json!({"url": url, "title": "", "text": "", "controls": controls, "values": []});
            serde_json::from_value(page).unwrap()
        };
        let secrets = Secrets::from_iter([("KEY".to_owned(), "hunter2".to_owned())]);
        let before = control_digests(&page("/a", &["link Home", "button Delete"]), &secrets);
        differences(&Before { url: Some("/a"), controls: &before }, &page(url, controls), Some(status), &secrets)
    }

    #[test]
    fn the_address_the_status_the_controls_and_the_values_are_told_apart() {
        assert_eq!(told("/b", &[], 200), "it is now at /b, and was at /a");
        assert_eq!(told("/a", &[], 404), "/a now answers HTTP 404");
        assert_eq!(
            told("/a", &["link Home", "link hunter2"], 200),
            "it lacks 1 control that it had, and has 1 control that it did not have (link ${secret.KEY})"
        );
        assert_eq!(told("/a", &["button Delete", "link Home"], 200), "its controls are in another order");
        assert_eq!(told("/a", &["link Home", "button Delete"], 200), "a field has another value than before");
    }
}

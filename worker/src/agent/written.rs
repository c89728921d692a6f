//! Reading the direct steps that a model writes.

use troupe_protocol::{BrowserAction, Check, StepSpec};

use crate::steps::{nearest_form, read};

/// What the outline puts between two cells, which a check reads as one line.
const CELL_END: char = '│';
const LONGEST_WAIT_MS: u64 = 30_000;

/// The error is for the model to read.
pub(super) fn written_step(text: &str) -> Result<BrowserAction, String> {
    let cells: Vec<&str> = text.split(CELL_END).map(str::trim).filter(|cell| !cell.is_empty()).collect();
    let reading = read(&StepSpec { text: cells.join(" "), ..StepSpec::default() });
    let action = match <[BrowserAction; 1]>::try_from(reading.direct) {
        Ok([action]) if !reading.loose => action,
        Err(several) if several.len() > 1 => return Err(format!("`{text}` is several steps: write each by itself")),
        _ => {
            let nearest = nearest_form(text).map(|form| format!("; the nearest is `{form}`")).unwrap_or_default();
            return Err(format!("`{text}` is in none of the forms{nearest}"));
        }
    };
    // A response, a cookie or an email may hold credentials, which a page could have the model read and pass on.
    if !is_for_a_model(&action)
        || troupe_protocol::is_about_request(&action)
        || troupe_protocol::uses_site_data(&action)
        || action.email().is_some()
    {
        return Err(format!("`{text}` is a step that only the test's author may write"));
    }
    let wait = match action.bare() {
        BrowserAction::Wait { ms } => Some(*ms),
        _ => action.qualifiers().and_then(|qualifiers| qualifiers.within_ms),
    };
    match wait {
        Some(ms) if ms > LONGEST_WAIT_MS => Err(format!("a step may wait {} seconds at most", LONGEST_WAIT_MS / 1000)),
        _ => Ok(action),
    }
}

/// What a person could do at the page. A page's text may steer a model, so a new kind of action is closed to it until
/// it is listed here.
fn is_for_a_model(action: &BrowserAction) -> bool {
    use BrowserAction::*;
    // Its outcome would tell what a body holds, such as a password, letter by letter.
    if matches!(action, Verify(check) if matches!(check.bare(), Check::Sent(_))) {
        return false;
    }
    // A person approves a baseline, and only for a step that the test's author wrote.
    if matches!(action.unqualified(), Verify(Check::Looks { .. })) {
        return false;
    }
    action.target().is_some()
        || matches!(
            action.bare(),
            Verify(_)
                | Remember { .. }
                | GoTo { .. }
                | GoToPage { .. }
                | GoBack
                | GoForward
                | Reload
                | Type { .. }
                | Press { .. }
                | FillForm { .. }
                | SubmitForm
                | Upload { .. }
                | Blur
                | Scroll { .. }
                | Resize { .. }
                | AnswerDialog { .. }
                | SwitchTab { .. }
                | CloseTab
                | Wait { .. }
                | WaitForPage
        )
}

pub(super) fn written_check(text: &str) -> Result<Check, String> {
    match written_step(text)? {
        BrowserAction::Verify(check) => Ok(check),
        _ => Err(format!("`{text}` is no check: do it with direct_step first")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_that_the_model_is_taught_is_read() {
        let is_of_forms = |line: &&str| ["Click ", "Remember ", "Verify "].iter().any(|verb| line.starts_with(verb));
        let forms: Vec<&str> =
            include_str!("forms.md").lines().filter(is_of_forms).flat_map(|line| line.split(" · ")).collect();
        let without_remark = |form: &&str| form.split(" (").next().unwrap_or_default().to_owned();
        let unread: Vec<_> = forms.iter().map(without_remark).filter_map(|form| written_step(&form).err()).collect();
        assert!(forms.len() > 40 && unread.is_empty(), "{unread:#?}");
    }

    #[test]
    fn users_cookies_mocks_and_requests_are_for_the_author_alone() {
        for text in [
            r#"Switch to user "admin""#,
            "Clear cookies",
            r#"Remember the cookie "session" as s"#,
            r#"Verify the local storage item "token" starts with "a""#,
            r#"Verify the title is the cookie "session""#,
            "Mock GET /a with status 200",
            "Go offline",
            "Verify a POST to /a was sent within 1 second",
            "Send GET /a",
        ] {
            assert!(written_step(text).is_err_and(|why| why.contains("only the test's author")), "{text}");
        }
    }

    #[test]
    fn a_model_may_not_compare_a_picture() {
        for text in [r#"Verify the page looks like "a""#, r#"Verify "Total" looks like "a" within 2 seconds"#] {
            assert!(written_check(text).is_err_and(|why| why.contains("only the test's author")), "{text}");
        }
    }

    #[test]
    fn a_row_can_be_quoted_as_the_outline_shows_it() {
        let check = written_check(r#"Verify "Rent │ │ 500" is visible"#);
        assert_eq!(check, Ok(Check::Visible { text: "Rent 500".to_owned() }));
    }

    #[test]
    fn email_script_and_conditions_are_closed_to_a_model() {
        for text in [
            r#"Open the email to "a@b.test""#,
            r#"Verify no email is sent to "a@b.test""#,
            r#"Remember the result of the script "document.cookie" as a"#,
            r#"If "A" is visible, click "A""#,
        ] {
            assert!(written_step(text).is_err_and(|why| why.contains("only the test's author")), "{text}");
        }
    }

    #[test]
    fn a_guess_a_long_wait_and_two_steps_in_one_are_refused() {
        for text in ["Click Save", "Wait 31 seconds", r#"Click "A" within 60 seconds"#, r#"Click "A" and press Enter"#]
        {
            assert!(written_step(text).is_err(), "{text}");
        }
        for text in ["Send POST /a", "Remember the response body as b", r#"Verify the response at "$.a" is "1""#] {
            assert!(written_step(text).is_err_and(|why| why.contains("only the test's author")), "{text}");
        }
        assert!(written_check(r#"Click "Save""#).is_err_and(|why| why.contains("no check")));
    }
}

//! Keeping tests that share an email address from running at once, since nothing tells whose message is whose.

use std::collections::BTreeMap;

use troupe_protocol::{Conditional, Reading, UNIQUE, WantedEmail};
use troupe_worker::template::fill_vars;

/// A lock for each address in the step that another test may have too.
pub(super) fn mail_locks(reading: &Reading, vars: &BTreeMap<String, String>) -> Vec<String> {
    let lock = |email: &WantedEmail| {
        let mut vars = vars.clone();
        // It stands for itself, where it would be an error to leave it out.
        vars.entry(UNIQUE.to_owned()).or_insert_with(|| format!("$${{{UNIQUE}}}"));
        // A remembered value is not known yet, and may be the same in every test.
        let address = fill_vars(&email.to, &vars).unwrap_or_else(|_| email.to.clone());
        (!address.contains(&format!("${{{UNIQUE}}}"))).then(|| format!("mail:{}", address.to_lowercase()))
    };
    reading.direct.iter().flat_map(Conditional::parts_of).filter_map(|action| lock(action.email()?)).collect()
}

#[cfg(test)]
mod tests {
    use troupe_protocol::StepSpec;
    use troupe_worker::steps::read;

    use super::*;

    #[test]
    fn only_an_address_that_is_an_attempts_own_needs_no_lock() {
        let vars =
            [("own", "${unique}@b.test"), ("team", "QA@b.test")].map(|(name, value)| (name.into(), value.into()));
        let locks = |to: &str| {
            let step = StepSpec { text: format!("Open the email to \"{to}\""), ..StepSpec::default() };
            mail_locks(&read(&step), &vars.clone().into()).concat()
        };
        let addresses = ["${own}", "a-${unique}@${remembered}", "${team}", "${remembered}"];
        assert_eq!(addresses.map(locks), ["", "", "mail:qa@b.test", "mail:${remembered}"]);
    }
}

//! The variables that a batch sets for all its suites.

use std::collections::BTreeMap;

use troupe_protocol::UNIQUE;

/// Each test gets a copy of them all.
const MAX_BYTES: usize = 8 * 1024;
const MAX_VARS: usize = 100;

/// Why a variable cannot have this name.
pub fn check_var_name(name: &str) -> Result<(), String> {
    if name == UNIQUE {
        Err(format!("the variable {UNIQUE:?} is Troupe's own"))
    } else if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
        Err(format!("{name:?} cannot name a variable: use letters, digits, _ and -"))
    } else {
        Ok(())
    }
}

/// Why a batch cannot have these.
pub fn check_vars(vars: &BTreeMap<String, String>) -> Result<(), String> {
    if vars.len() > MAX_VARS || vars.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>() > MAX_BYTES {
        return Err(format!("at most {MAX_VARS} variables, of {MAX_BYTES} bytes in all, can be set for all suites"));
    }
    vars.keys().try_for_each(|name| check_var_name(name))
}

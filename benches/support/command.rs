//! Starting the `troupe` command, and ending one that runs until it is told to.

use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

/// The command, with its defaults whatever is set here.
pub fn troupe() -> Command {
    let mut troupe = Command::new(env!("CARGO_BIN_EXE_troupe"));
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"TROUPE_") && name != "TROUPE_BROWSER" {
            troupe.env_remove(name);
        }
    }
    troupe
}

/// A worker or a server. When dropped it gets SIGTERM, so that it removes its browser's profile.
pub struct Service(pub Child);

impl Drop for Service {
    fn drop(&mut self) {
        let _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
        let _ = self.0.wait();
    }
}

//! `troupe init`.

use std::io::Write;
use std::path::Path;

use troupe::report::Exit;

use super::Outcome;
use super::coding_agents::set_up;
use super::output::{print_line, write_to};
use super::suites::DEFAULT_FOLDER;
use crate::cli::{McpClient, SETTINGS_FILE};

pub fn init(clients: &[McpClient]) -> Outcome {
    let suite = Path::new(DEFAULT_FOLDER).join("example.yaml");
    for (path, content) in
        [(Path::new(SETTINGS_FILE), include_str!("init/troupe.toml")), (&suite, include_str!("init/example.yaml"))]
    {
        if path.symlink_metadata().is_ok() {
            print_line(format!("kept {}, which is there already", path.display()))?;
        } else {
            write_to(path, |out| out.write_all(content.as_bytes()))?;
            print_line(format!("wrote {}", path.display()))?;
        }
    }
    clients.iter().try_for_each(|client| set_up(*client))?;
    print_line("Next: `troupe run`").map(|()| Exit::Passed)
}

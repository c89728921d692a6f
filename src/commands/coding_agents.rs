//! `troupe init --mcp`: a client's settings for `troupe mcp`, and the guide to the language where its agent finds it.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::mcp::GUIDE;
use super::output::{print_line, write_to};
use crate::cli::{Fault, McpClient};

const SERVER: &str = "troupe";
const PURPOSE: &str = "Write, run and mend browser tests with Troupe, whose suites are steps in plain language.";

struct Places {
    settings: &'static str,
    /// The key of the settings that has the servers.
    servers: &'static str,
    guide: &'static str,
    /// What the guide's front matter needs besides its description.
    front_matter: &'static str,
}

fn places(client: McpClient) -> Places {
    let (settings, servers, guide, front_matter) = match client {
        McpClient::Claude => (".mcp.json", "mcpServers", ".claude/skills/troupe/SKILL.md", "name: troupe"),
        McpClient::Cursor => (".cursor/mcp.json", "mcpServers", ".cursor/rules/troupe.mdc", "alwaysApply: false"),
        McpClient::Vscode => {
            (".vscode/mcp.json", "servers", ".github/instructions/troupe.instructions.md", "applyTo: \"tests/**\"")
        }
    };
    Places { settings, servers, guide, front_matter }
}

pub fn set_up(client: McpClient) -> Result<(), Fault> {
    let Places { settings, servers, guide, front_matter } = places(client);
    add_server(settings, servers)?;
    if Path::new(guide).symlink_metadata().is_ok() {
        return print_line(format!("kept {guide}, which is there already"));
    }
    write_to(Path::new(guide), |out| write!(out, "---\n{front_matter}\ndescription: {PURPOSE}\n---\n\n{GUIDE}"))?;
    print_line(format!("wrote {guide}"))
}

fn add_server(file: &str, key: &str) -> Result<(), Fault> {
    let entry = json!({"type": "stdio", "command": "troupe", "args": ["mcp"]});
    let refuse = |cause: String| {
        Fault::bad_input(format!("{file}: {cause}. It is left as it is: add \"{SERVER}\": {entry} to its \"{key}\""))
    };
    let text = match std::fs::read_to_string(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| refuse(error.to_string()))?,
    };
    // Comments are refused too, since they would be lost.
    let parsed = if text.trim().is_empty() { Ok(json!({})) } else { serde_json::from_str(&text) };
    let mut settings: Value = parsed.map_err(|error| refuse(format!("not plain JSON: {error}")))?;
    let servers = settings.as_object_mut().and_then(|all| all.entry(key).or_insert_with(|| json!({})).as_object_mut());
    let servers = servers.ok_or_else(|| refuse(format!("not an object with an object under \"{key}\"")))?;
    if servers.contains_key(SERVER) {
        return print_line(format!("kept {file}, which has the server \"{SERVER}\" already"));
    }
    servers.insert(SERVER.to_owned(), entry);
    let merged = format!("{settings:#}\n");
    match Path::new(file).canonicalize() {
        Ok(real) => replace(&real, &merged).map_err(|error| Fault::broken(format!("cannot write {file}: {error}")))?,
        Err(_) => write_to(Path::new(file), |out| out.write_all(merged.as_bytes()))?,
    }
    print_line(format!("added the server \"{SERVER}\" to {file}"))
}

/// In one move, so that a full disk loses no other server. The permissions stay, since the file may hold tokens.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(path.metadata()?.permissions())?;
    new.persist(path)?;
    Ok(())
}

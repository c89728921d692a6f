//! The shell that a terminal command runs in, with or without bubblewrap around it.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::process::Command;

const SHELL: &str = "/bin/sh";
const USUAL_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const WORKSPACE: &str = "/workspace";
/// What programs need in order to start and to tell the time.
const READ_ONLY: &[&str] =
    &["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime"];
/// The settings that a JDK needs, besides its `jvm-*.cfg`. They are named one by one because passwords and key stores
/// are kept beside them.
const JAVA_SETTINGS: &[&str] = &[
    "logging.properties",
    "security/blocked.certs",
    "security/default.policy",
    "security/java.policy",
    "security/java.security",
    "security/nss.cfg",
    "security/policy/unlimited/default_US_export.policy",
    "security/policy/unlimited/default_local.policy",
    "security/public_suffix_list.dat",
];

/// `scratch` is a folder for what need not outlast the command.
pub(super) fn bare(script: &str, workspace: &Path, scratch: &Path) -> Command {
    let mut command = clean(SHELL, workspace, scratch);
    command.current_dir(workspace).args(["-c", "--", script]);
    command
}

pub(super) fn confined(bwrap: &Path, script: &str, workspace: &Path) -> Command {
    // bubblewrap's own environment is clean too, since it can be read from inside as /proc/1/environ.
    let mut command = clean(bwrap, Path::new(WORKSPACE), Path::new("/tmp"));
    // Root keeps its capabilities unless they are dropped, and could make the mounts writable.
    command.args(["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]);
    command.args(["--hostname", "sandbox"]);
    for path in READ_ONLY.iter().map(PathBuf::from).chain(java_settings(Path::new("/etc"))) {
        command.arg("--ro-bind-try").args([&path, &path]);
    }
    // In a container the project is often at /usr/src/app.
    let private = [std::env::home_dir(), std::env::current_dir().ok(), Some(std::env::temp_dir())];
    for folder in private.into_iter().flatten().filter_map(|folder| folder.canonicalize().ok()) {
        if would_show(&folder) {
            command.arg("--tmpfs").arg(folder);
        }
    }
    command.args(["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]);
    command.arg("--bind").arg(workspace).args([WORKSPACE, "--chdir", WORKSPACE, "--remount-ro", "/"]);
    command.args(["--", SHELL, "-c", "--", script]);
    command
}

/// Some system accounts have a folder of programs as their home, and that must stay.
fn would_show(folder: &Path) -> bool {
    folder.starts_with("/usr") && !USUAL_PATH.split(':').any(|programs| Path::new(programs).starts_with(folder))
}

/// Debian's JDKs lie under `/usr` and link to their settings in `/etc/java-*-openjdk`, without which they do not work.
fn java_settings(etc: &Path) -> Vec<PathBuf> {
    let settings_of = |jdk: PathBuf| {
        let mut settings = entries_named(&jdk, "jvm-", ".cfg");
        settings.extend(JAVA_SETTINGS.iter().map(|setting| jdk.join(setting)));
        settings
    };
    // bubblewrap would follow a link, and show whatever it leads to.
    let is_plain_file = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real == *path && real.is_file());
    entries_named(etc, "java-", "-openjdk").into_iter().flat_map(settings_of).filter(is_plain_file).collect()
}

fn entries_named(folder: &Path, start: &str, end: &str) -> Vec<PathBuf> {
    let fits = |name: &str| name.starts_with(start) && name.ends_with(end);
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_str().is_some_and(fits)).map(|entry| entry.path()).collect()
}

/// The usual folders, then those of the worker's `PATH` that lie under `/usr`, such as Go's. The others are not in the
/// sandbox, and their names are the worker's own business.
fn search_path(workers: &OsStr) -> OsString {
    let is_systems =
        |folder: &PathBuf| folder.starts_with("/usr") && folder.components().all(|part| part != Component::ParentDir);
    let is_usual = |folder: &PathBuf| USUAL_PATH.split(':').any(|usual| Path::new(usual) == folder);
    let mut path = OsString::from(USUAL_PATH);
    for folder in std::env::split_paths(workers).filter(|folder| is_systems(folder) && !is_usual(folder)) {
        path.push(":");
        path.push(folder);
    }
    path
}

fn clean(program: impl AsRef<OsStr>, home: &Path, scratch: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs([("LANG", "C.UTF-8"), ("TERM", "dumb")]).env("HOME", home);
    command.env("PATH", search_path(&std::env::var_os("PATH").unwrap_or_default()));
    // At home, the cache of even the smallest program would take half the room that a workspace has.
    command.env("GOCACHE", scratch.join("go-build"));
    command
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_project_under_usr_is_covered_and_the_systems_programs_are_not() {
        let shown = ["/usr/src/app", "/usr/sbin", "/usr", "/home/ada"].map(|folder| would_show(Path::new(folder)));
        assert_eq!(shown, [true, false, false, false]);
    }

    #[test]
    fn of_the_workers_path_only_the_folders_under_usr_are_kept() {
        let workers = "/go/bin:/usr/local/go/bin:/usr/bin/:/home/ada/bin::.:usr/bin:/usr/../home/ada:/usr2/bin";
        assert_eq!(search_path(workers.as_ref()), format!("{USUAL_PATH}:/usr/local/go/bin").as_str());
        assert_eq!(search_path("".as_ref()), USUAL_PATH);
    }

    #[test]
    fn of_a_jdks_settings_only_the_known_files_are_shown_and_no_link_is_followed() {
        let folder = tempfile::tempdir().unwrap();
        let etc = folder.path().canonicalize().unwrap();
        let needed = ["java-17-openjdk/jvm-amd64.cfg", "java-17-openjdk/security/java.security"];
        let private = [
            "java-17-openjdk/management/jmxremote.password",
            "java-17-openjdk/net.properties",
            "java-17-openjdk/net.properties.dpkg-old",
            "java-17-openjdk/security/client.p12",
            "java-21-openjdk/logging.properties/notes",
            "java-shop/logging.properties",
            "elsewhere/java.security",
        ];
        for path in needed.iter().chain(&private).map(|file| etc.join(file)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        symlink(etc.join("elsewhere/java.security"), etc.join("java-17-openjdk/logging.properties")).unwrap();
        symlink(etc.join("elsewhere"), etc.join("java-21-openjdk/security")).unwrap();
        assert_eq!(java_settings(&etc), needed.map(|file| etc.join(file)));
    }
}

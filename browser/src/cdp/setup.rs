//! What a new tab, frame or worker is told before it runs.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use troupe_protocol::Viewport;

use super::command::{Channel, Command};
use super::events::TargetKind;
use super::runtime::WORLD_NAME;
use crate::clipboard;

/// The settings that all of a context's tabs, frames and workers get.
#[derive(Debug)]
pub(crate) struct TargetSettings {
    /// Runs in our own world of every document, before the page's script.
    pub(crate) script: &'static str,
    /// Runs in the page's own world, before its script.
    pub(crate) activity_script: &'static str,
    /// Whether we are asked for passwords.
    pub(crate) answers_challenges: bool,
    pub(crate) user_agent: Option<String>,
    /// Requests name it only if `user_agent` is set too.
    pub(crate) locale: Option<String>,
    pub(crate) timezone: Option<String>,
    pub(crate) accepts_invalid_certificates: bool,
    /// It has a touch screen of double density.
    pub(crate) is_mobile: bool,
    pub(crate) viewport: Viewport,
    /// A person uses it, who needs the machine's own clipboard and file chooser.
    pub(crate) is_for_person: AtomicBool,
}

/// Has the browser announce each new tab and shared worker, and keep it waiting until it is set up.
pub(crate) fn attach_to_new_targets() -> Command {
    auto_attach(&Channel::default(), &["page", "service_worker", "shared_worker"])
}

fn auto_attach(channel: &Channel, types: &[&str]) -> Command {
    let filter: Vec<Value> = types.iter().map(|kind| json!({"type": kind})).collect();
    let params = json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter});
    Command::new(channel, "Target.setAutoAttach", params)
}

pub(crate) fn set_viewport(channel: &Channel, Viewport { width, height }: Viewport, is_mobile: bool) -> Command {
    let metrics = json!({
        "width": width, "height": height, "screenWidth": width, "screenHeight": height,
        "deviceScaleFactor": if is_mobile { 2 } else { 1 }, "mobile": is_mobile,
    });
    Command::new(channel, "Emulation.setDeviceMetricsOverride", metrics)
}

/// The browser refuses a zone that it does not know.
pub(crate) fn set_timezone(channel: &Channel, zone: &str) -> Command {
    Command::new(channel, "Emulation.setTimezoneOverride", json!({"timezoneId": zone}))
}

pub(super) fn run(channel: &Channel) -> Command {
    Command::new(channel, "Runtime.runIfWaitingForDebugger", json!({}))
}

/// The first command puts the target's requests behind the write gate, and the last lets it run.
pub(crate) fn commands(channel: &Channel, kind: TargetKind, settings: &TargetSettings) -> Vec<Command> {
    let command = |method, params| Command::new(channel, method, params);
    let mut commands = vec![
        command("Fetch.enable", json!({"handleAuthRequests": settings.answers_challenges})),
        super::network::enable(channel),
        auto_attach(channel, &["iframe", "worker"]),
        command("Runtime.enable", json!({})),
    ];
    commands.extend(emulation(channel, kind, settings));
    if kind != TargetKind::Worker {
        let script = json!({"source": settings.script, "worldName": WORLD_NAME, "runImmediately": true});
        commands.extend([
            command("Page.enable", json!({})),
            command("Page.addScriptToEvaluateOnNewDocument", script),
            command("Page.addScriptToEvaluateOnNewDocument", json!({"source": settings.activity_script})),
        ]);
        if !settings.is_for_person.load(Ordering::Relaxed) {
            commands.push(command("Page.setInterceptFileChooserDialog", json!({"enabled": true})));
            commands.extend(own_clipboard(channel));
        }
    }
    if kind == TargetKind::Tab {
        commands.push(command("Emulation.setFocusEmulationEnabled", json!({"enabled": true})));
    }
    commands.push(run(channel));
    commands
}

fn own_clipboard(channel: &Channel) -> [Command; 3] {
    let binding = json!({"name": clipboard::BINDING, "executionContextName": WORLD_NAME});
    let bridge = json!({"source": clipboard::BRIDGE_SCRIPT, "worldName": WORLD_NAME, "runImmediately": true});
    let stand_in = json!({"source": clipboard::PAGE_WORLD_SCRIPT, "runImmediately": true});
    [
        Command::new(channel, "Runtime.addBinding", binding),
        Command::new(channel, "Page.addScriptToEvaluateOnNewDocument", bridge),
        Command::new(channel, "Page.addScriptToEvaluateOnNewDocument", stand_in),
    ]
}

fn emulation(channel: &Channel, kind: TargetKind, settings: &TargetSettings) -> Vec<Command> {
    let command = |method, params| Command::new(channel, method, params);
    let TargetSettings { user_agent, locale, timezone, is_mobile, viewport, .. } = settings;
    let mut commands = Vec::new();
    if let Some(user_agent) = user_agent {
        let mut agent = json!({"userAgent": user_agent});
        locale.iter().for_each(|locale| agent["acceptLanguage"] = json!(locale));
        commands.push(command("Network.setUserAgentOverride", agent));
    }
    if settings.accepts_invalid_certificates {
        commands.push(command("Security.setIgnoreCertificateErrors", json!({"ignore": true})));
    }
    if kind != TargetKind::Worker {
        commands.extend(locale.iter().map(|locale| command("Emulation.setLocaleOverride", json!({"locale": locale}))));
        commands.extend(timezone.iter().map(|zone| set_timezone(channel, zone)));
        if *is_mobile {
            commands.push(command("Emulation.setTouchEmulationEnabled", json!({"enabled": true, "maxTouchPoints": 5})));
        }
    }
    if kind == TargetKind::Tab {
        commands.push(set_viewport(channel, *viewport, *is_mobile));
    }
    commands
}

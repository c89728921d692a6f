//! From flags to a host and an agent.

use std::ops::Deref;

use troupe::{
    Agent, Browsers, CallStyle, Condenser, Files, Host, LaunchOptions, Mailpit, ModelOptions, ProviderModel,
    RemoteWorkspace, Skill, Terminal,
};
use troupe_worker::needs::MAIL;

use super::store_url::StoreUrl;
use crate::cli::{AgentFlags, BrowserFlags, Calls, Fault, HostFlags, ToolName};

/// A host whose browsers end with it, whatever still refers to them.
pub struct OwnHost(pub Host);

impl StoreUrl {
    pub async fn host(&self, flags: &HostFlags) -> Result<OwnHost, Fault> {
        let (workspace, mail) = (remote_workspace(flags)?, mailpit(flags)?);
        let mut host = Host::new(self.open().await?);
        (host.browsers, host.workspace) = (browsers(&flags.browser), workspace);
        (host.mail, host.isolation) = (mail, flags.isolation.get().unwrap_or_default());
        host.lease = flags.lease.unwrap_or(host.lease);
        for (name, pattern) in &flags.secret_hosts {
            host.secret_hosts.entry(name.clone()).or_default().push(pattern.clone());
        }
        Ok(OwnHost(host))
    }
}

impl OwnHost {
    /// So that a missing browser is the command's fault, and no test's.
    pub async fn start_browser_for(&self, agent: &Agent) -> Result<(), Fault> {
        Ok(self.get_ready(agent.settings().tools.iter().any(|tool| tool == "browser")).await?)
    }

    /// A batch that only sends requests needs none.
    pub async fn start_browser_for_batch(
        &self,
        agent: &Agent,
        batch: &troupe_protocol::BatchSpec,
        extras: &troupe_protocol::BatchExtras,
    ) -> Result<(), Fault> {
        match troupe_orchestrator::batch::needs_browser(batch, extras) {
            true => self.start_browser_for(agent).await,
            false => Ok(self.get_ready(false).await?),
        }
    }
}

impl Deref for OwnHost {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.0
    }
}

impl Drop for OwnHost {
    fn drop(&mut self) {
        self.browsers.kill();
    }
}

/// `what` needs it.
pub fn token(what: &str) -> Result<String, Fault> {
    let token = std::env::var("TROUPE_TOKEN").ok().filter(|token| !token.trim().is_empty());
    token.ok_or_else(|| {
        Fault::bad_input(format!("{what} needs a token: set TROUPE_TOKEN, as from `openssl rand -hex 32`"))
    })
}

pub fn remote_workspace(flags: &HostFlags) -> Result<Option<RemoteWorkspace>, Fault> {
    let remote = |url| RemoteWorkspace::new(url, &token("--workspace")?).map_err(Fault::bad_input);
    flags.workspace.as_deref().map(remote).transpose()
}

pub fn mailpit(flags: &HostFlags) -> Result<Option<Mailpit>, Fault> {
    let at = |url| Mailpit::new(url).map_err(|error| Fault::bad_input(format!("--mail: {error}")));
    flags.mail.as_deref().map(at).transpose()
}

/// What steps can ask of a worker in this process.
pub fn offers(agent: &Agent, flags: &HostFlags) -> Vec<String> {
    troupe::batch::offers_of(agent).into_iter().chain(flags.mail.as_ref().map(|_| MAIL.to_owned())).collect()
}

pub fn terminal(no_sandbox: bool) -> Terminal {
    if no_sandbox { Terminal::unsandboxed() } else { Terminal::sandboxed() }
}

pub fn browsers(flags: &BrowserFlags) -> Browsers {
    let mut options = LaunchOptions::new(flags.browser.clone(), flags.headed);
    (options.url, options.allowed_hosts) = (flags.browser_url.clone(), flags.allowed_hosts.clone());
    options.browsers = flags.browsers;
    Browsers::new(options)
}

pub fn agent(flags: &AgentFlags) -> Result<Agent, Fault> {
    let tools = flags.tools.as_deref().unwrap_or(&[ToolName::Browser]);
    let mut agent = if tools.contains(&ToolName::Browser) { Agent::new() } else { Agent::new().without_browser() };
    if tools.contains(&ToolName::Files) {
        agent = agent.with_tool(Files);
    }
    if tools.contains(&ToolName::Terminal) {
        agent = agent.with_tool(terminal(flags.no_sandbox));
    }
    for path in &flags.skills {
        agent = agent.with_skills(Skill::load(path).map_err(Fault::bad_input)?);
    }
    agent = agent.with_condenser(flags.condenser_max_size.map(Condenser::new).unwrap_or_default());
    let Some(name) = &flags.model else { return Ok(agent) };
    Ok(agent.with_model(ProviderModel::new(model_options(name, flags)).map_err(Fault::bad_input)?))
}

pub fn model_options(name: &str, flags: &AgentFlags) -> ModelOptions {
    let mut options = ModelOptions::new(name);
    (options.url, options.temperature) = (flags.model_url.clone(), flags.temperature);
    (options.vision, options.price) = (flags.model_vision, flags.model_price);
    options.calls = if flags.model_calls == Some(Calls::Json) { CallStyle::Json } else { CallStyle::Native };
    options.timeout = flags.model_timeout.unwrap_or(options.timeout);
    options.max_in_flight = flags.model_concurrency.map_or(options.max_in_flight, usize::from);
    options.max_output_tokens = flags.model_output_tokens.map(u32::from);
    options.retries = flags.model_retries.unwrap_or(options.retries);
    options
}

//! Reading the command line, with `TROUPE_*` variables and then `troupe.toml` standing in for absent flags.

use std::collections::BTreeMap;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, CommandFactory, FromArgMatches};
use troupe::batch::check_vars;
use troupe::suite::Problem;

use super::commands::{Cli, Command};
use super::fault::Fault;
use super::settings_file::{self, Settings, unknown_key};

/// Flags that say what one command is to do, and so cannot be set for all.
const NOT_SETTINGS: &[&str] = &[
    "allow_new_tools",
    "at",
    "call_model",
    "debug",
    "devtools_port",
    "env",
    "json",
    "mcp",
    "message",
    "missing",
    "name",
    "resume",
    "save",
    "serve",
    "thread",
    "vars",
    "wait",
    "watch",
    "with_credentials",
];

const THROUGH_A_SERVER: &[&str] = &["submit", "wait", "status", "cancel", "report", "events", "show"];

pub fn parse() -> Result<Cli, Fault> {
    let mut command = Cli::command();
    let all = command.get_arguments().chain(command.get_subcommands().flat_map(clap::Command::get_arguments));
    let is_setting = |flag: &&Arg| flag.get_long().is_some() && !NOT_SETTINGS.contains(&flag.get_id().as_str());
    let mut flags: BTreeMap<String, Arg> =
        all.filter(is_setting).map(|flag| (flag.get_id().to_string(), flag.clone())).collect();
    // Only there may the number of workers be 0, which other commands refuse when they come to use it.
    let of_serve = command.find_subcommand("serve").into_iter().flat_map(clap::Command::get_arguments);
    flags.extend(of_serve.filter(|flag| flag.get_id() == "workers").map(|flag| ("workers".to_owned(), flag.clone())));

    let mut problems = Vec::new();
    let check = |key: &str, value| match flags.get(&key.replace('-', "_")) {
        Some(flag) => checked(flag, value),
        None => {
            Err(unknown_key(key, &flags.keys().map(String::as_str).chain(["app", "env", "vars"]).collect::<Vec<_>>()))
        }
    };
    // The other flags' defaults depend on this one. A command line that cannot be read is refused below.
    let typed = command.clone().try_get_matches().ok().and_then(|mut matches| matches.remove_one::<String>("env"));
    let environment = typed.or_else(|| std::env::var("TROUPE_ENV").ok()).filter(|name| !name.is_empty());
    let settings = settings_file::read(environment.as_deref(), &check, &mut problems);
    let mut values = settings.flags.clone();
    for (name, flag) in &flags {
        let variable = format!("TROUPE_{}", name.to_uppercase());
        match std::env::var(&variable).ok().filter(|value| !value.is_empty()).map(|value| checked(flag, value)) {
            Some(Ok(value)) => drop(values.insert(name.clone(), value)),
            Some(Err(cause)) => problems.push(Problem::new(variable, None, cause)),
            None => {}
        }
    }
    // Hidden, since a URL may hold a password.
    let with_default = |flag: Arg| match values.get(flag.get_id().as_str()).filter(|_| flag.get_long().is_some()) {
        Some(value) if !flag.get_action().takes_values() => flag.default_value(value.clone()),
        Some(value) => flag.default_value(value.clone()).hide_default_value(true),
        None => flag,
    };
    command = command.mut_args(with_default).mut_subcommands(|subcommand| subcommand.mut_args(with_default));
    let matches = command.get_matches();
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    Fault::if_any(problems)?;
    cli.env = environment;
    hand_out(settings, &mut cli)?;
    check_webhook(&cli, &matches)?;
    choose_server(cli, &matches)
}

/// Gives the command those of the file's settings that no flag stands for. Only those that open pages here learn of the app.
fn hand_out(Settings { flags: in_file, vars, app }: Settings, cli: &mut Cli) -> Result<(), Fault> {
    let (steps, reports) = match &mut cli.command {
        Command::Run { flags, .. } => {
            flags.app.settings = app;
            (Some(&mut flags.steps), Some(&mut flags.reports))
        }
        Command::Audit { flags, .. } => {
            flags.app.settings = app;
            (Some(&mut flags.steps), None)
        }
        Command::Mcp(flags) => {
            flags.app.settings = app;
            (Some(&mut flags.steps), None)
        }
        Command::Try(flags) => {
            flags.app.settings = app;
            (Some(&mut flags.steps), None)
        }
        Command::Submit { steps, reports, .. } => (Some(steps), Some(reports)),
        Command::Wait { reports, .. } => (None, Some(reports)),
        Command::List { steps, .. } => (Some(steps), None),
        Command::Start { flags, .. } => (Some(&mut flags.steps), None),
        _ => (None, None),
    };
    if let Some(reports) = reports {
        reports.environment = cli.env.clone();
    }
    let Some(steps) = steps else { return Ok(()) };
    let own_url = in_file.get("base_url").and_then(|url| super::values::base_url(url).ok());
    steps.is_base_url_a_setting = own_url.is_some() && own_url == steps.base_url;
    steps.vars.splice(0..0, vars);
    check_vars(&steps.vars.iter().cloned().collect()).map_err(Fault::bad_input)
}

/// A webhook that is only a setting is passed over by the commands that do not see a batch end.
fn check_webhook(cli: &Cli, matches: &ArgMatches) -> Result<(), Fault> {
    let is_typed = |(_, own): (&str, &ArgMatches)| own.value_source("webhook") == Some(ValueSource::CommandLine);
    let is_in_vain = matches!(cli.command, Command::Report { .. } | Command::Submit { wait: false, .. })
        && matches.subcommand().is_some_and(is_typed);
    Fault::if_any(is_in_vain.then_some("--webhook works only with run, wait and submit --wait"))
}

/// A server that is only a setting gives way to `--store`, and to a command that needs the store itself.
fn choose_server(mut cli: Cli, matches: &ArgMatches) -> Result<Cli, Fault> {
    let typed = |flag| matches.value_source(flag) == Some(ValueSource::CommandLine);
    let suits = matches.subcommand_name().is_some_and(|name| THROUGH_A_SERVER.contains(&name));
    if typed("server") && !suits {
        return Err(Fault::bad_input(format!("--server works only with {}", THROUGH_A_SERVER.join(", "))));
    } else if typed("server") && typed("store") {
        return Err(Fault::bad_input("pass --server or --store, not both"));
    }
    cli.server.take_if(|_| typed("store"));
    Ok(cli)
}

/// `value` as the flag's default must be written, or why the flag would refuse it.
fn checked(flag: &Arg, value: String) -> Result<String, String> {
    if matches!(flag.get_action(), ArgAction::SetTrue) {
        return match value.to_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => Ok("true".to_owned()),
            "false" | "0" | "no" | "off" => Ok("false".to_owned()),
            _ => Err(format!("{value:?} is not true or false")),
        };
    }
    let given = format!("--{}={value}", flag.get_long().unwrap_or_default());
    let first_line = |error: clap::Error| {
        error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
    };
    clap::Command::new("troupe")
        .arg(flag.clone())
        .try_get_matches_from(["troupe", &given])
        .map(|_| value)
        .map_err(first_line)
}

//! From a command to the code that does it.

use super::backend::Address;
use super::store_url::StoreUrl;
use super::{
    Outcome, approve, archive, audit, converse, demo, doctor, editing, gc, init, inspect, list, recordings, run, serve,
    status, submit, wait, worker, workspace,
};
use crate::cli::{Cli, Command};

pub async fn dispatch(cli: Cli) -> Outcome {
    let store = &StoreUrl { url: cli.store, blobs: cli.blobs };
    let address = &Address { store, server: cli.server };
    match cli.command {
        Command::Run { resume: Some(batch), flags, .. } => run::resume(store, &batch, &flags).await,
        Command::Run { watch: true, flags, selection, .. } => super::watch::watch(store, &selection, flags).await,
        Command::Run { resume: None, flags, selection, .. } => {
            run::run(store, &selection, &flags, troupe::Secrets::from_env()).await
        }
        Command::Audit { flags, selection } => audit::audit(store, &selection, &flags).await,
        Command::Try(flags) => super::trying::try_steps(flags).await,
        Command::Record(flags) => super::record::record(&flags).await,
        Command::List { missing: true, selection, steps, .. } => list::missing(&selection, &steps),
        Command::List { json, selection, steps, .. } => list::list(&selection, &steps, json.as_deref()),
        Command::Recordings { action, selection } => recordings::recordings(action, &selection),
        Command::Approve { pictures } => approve::approve(&pictures),
        Command::Submit { wait, selection, batch, isolation, steps, reports } => {
            if !wait && (reports.json.is_some() || reports.junit.is_some() || reports.html.is_some()) {
                eprintln!("warning: without --wait no report is written; `troupe wait` writes them");
            }
            submit::submit(address, &selection, &batch, isolation, &steps, wait.then_some(&reports)).await
        }
        Command::Wait { batch, reports } => wait::wait(address, &batch, &reports).await,
        Command::Status { batch, json } => status::status(address, &batch, json.as_deref()).await,
        Command::Cancel { batch } => status::cancel(address, &batch).await,
        Command::Report { batch, reports } => status::report(address, &batch, &reports).await,
        Command::Serve(flags) => serve::serve(store, &flags).await,
        Command::Worker { metrics_listen, workers, host, agent } => {
            worker::work(store, workers, &host, &agent, metrics_listen).await
        }
        Command::Start { thread, flags } => converse::start(store, thread, &flags).await,
        Command::Resume { thread, flags } => converse::resume(store, &thread, &flags).await,
        Command::Fork { original, at, thread, flags } => converse::fork(store, &original, at, thread, &flags).await,
        Command::Pause { thread } => converse::pause(store, &thread).await,
        Command::Stop { thread } => converse::stop(store, &thread).await,
        Command::Events { thread } => inspect::events(address, &thread).await,
        Command::Show { thread, at, json } => inspect::show(address, &thread, at, json.as_deref()).await,
        Command::Export { thread, file, with_credentials } => {
            archive::export(store, &thread, &file, with_credentials).await
        }
        Command::Import { file, thread } => archive::import(store, &file, thread).await,
        Command::Demo { serve: Some(address), .. } => demo::serve(address).await,
        Command::Demo { serve: None, flags } => demo::run(store, flags).await,
        Command::Gc { retention } => gc::gc(store, retention).await,
        Command::Workspace { listen, no_sandbox, browser } => workspace::serve(listen, no_sandbox, &browser).await,
        Command::Completions { shell } => editing::completions(shell),
        Command::Schema => editing::schema(),
        Command::Mcp(flags) => super::mcp::serve(store, &flags).await,
        Command::Init { mcp } => init::init(&mcp),
        Command::Doctor { call_model, host, agent } => doctor::doctor(store, &host, &agent, call_model).await,
    }
}

//! A conversation from start to end, with direct steps only: `cargo run --example conversation`.

use std::error::Error;
use std::net::TcpListener;

use futures::future::try_join_all;
use troupe::{Agent, Conversation, CreateOptions, Host, RestoreOptions, Status, ThreadId, Workspace, demo};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[tokio::main]
async fn main() -> Outcome {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let mut options = CreateOptions::default().base_url(format!("http://{}", listener.local_addr()?));
    options.settings.step_timeout_ms = 8_000;
    tokio::spawn(demo::serve(listener)?);

    let folder = tempfile::tempdir()?;
    let mut host = Host::open(&format!("sqlite:{}/troupe.db", folder.path().display())).await?;
    host.secrets = [("PASSWORD".to_owned(), demo::PASSWORD.to_owned())].into_iter().collect();

    let mut conversation = Conversation::create(&host, Agent::new(), Workspace::temporary()?, options.clone()).await?;
    send_and_run(&mut conversation).await?;
    run_with_a_step_limit(&mut conversation).await?;
    read_events(&conversation);
    look_into_a_failure(&mut conversation).await?;
    export(&conversation).await?;
    let thread = write_a_file_and_close(conversation).await?;
    restore(&host, &thread).await?;
    run_many_in_parallel(&host, &options).await?;
    host.browsers.kill();
    Ok(())
}

/// Messages are taken in turn, on one page.
async fn send_and_run(conversation: &mut Conversation) -> Outcome {
    conversation.send_message("Go to /login").await?;
    assert_eq!(conversation.run().await?, Status::Success);

    conversation.send_message("Fill form: email=ada@example.test, password=${secret.PASSWORD}").await?;
    conversation.send_message("Submit form").await?;
    assert_eq!(conversation.run().await?, Status::Success);
    println!("thread {} is signed in", conversation.thread_id());
    Ok(())
}

async fn run_with_a_step_limit(conversation: &mut Conversation) -> Outcome {
    conversation.send_message(r#"Click "Add to cart" in the row "Copper kettle""#).await?;
    conversation.send_message(r#"Verify "Cart (1)" is visible"#).await?;
    conversation.run_steps(1).await?;
    assert_eq!(conversation.status(), Status::Running);

    conversation.run().await?;
    assert_eq!(conversation.status(), Status::Success);
    Ok(())
}

fn read_events(conversation: &Conversation) {
    assert_eq!(conversation.event(0).map(|event| event.kind()), Some("started"));
    assert_eq!(conversation.events_of_kind("message").len(), 5);
    for event in conversation.events() {
        println!("{:>3} {}", event.seq, event.kind());
    }
}

/// A step that fails is no `Err`, and the conversation can go on after it.
async fn look_into_a_failure(conversation: &mut Conversation) -> Outcome {
    conversation.send_message(r#"Verify "Cart (2)" is visible"#).await?;
    assert_eq!(conversation.run().await?, Status::Error);

    let first = conversation.first_failure().ok_or("nothing failed")?;
    assert_eq!(first.actions_before.len(), 5);
    for observation in first.actions_before.iter().flat_map(|act| &act.observation) {
        println!("done:   {}", observation.content);
    }
    println!("failed: {}", first.failure.message);

    let jpeg = conversation.screenshots().await?.pop().ok_or("there is no screenshot")?;
    println!("its screenshot has {} bytes", jpeg.len());
    Ok(())
}

async fn export(conversation: &Conversation) -> Outcome {
    let json = conversation.export_json().await?;
    assert!(json.contains("${secret.PASSWORD}") && !json.contains(demo::PASSWORD));
    println!("its export has {} bytes", json.len());
    Ok(())
}

async fn write_a_file_and_close(conversation: Conversation) -> Outcome<ThreadId> {
    conversation.workspace().write("notes/cart.txt", b"one kettle").await?;
    let thread = conversation.thread_id().clone();
    conversation.close().await?;
    Ok(thread)
}

/// Any process with the same store could do this. The files, the sign-in and the page come back.
async fn restore(host: &Host, thread: &ThreadId) -> Outcome {
    let mut conversation =
        Conversation::restore(host, thread, Agent::new(), Workspace::temporary()?, RestoreOptions::default()).await?;
    assert_eq!(conversation.workspace().read("notes/cart.txt").await?, b"one kettle");
    conversation.send_message(r#"Verify "Cart (1)" is visible"#).await?;
    assert_eq!(conversation.run().await?, Status::Success);
    Ok(conversation.close().await?)
}

/// They share one browser and one agent, and no cookies.
async fn run_many_in_parallel(host: &Host, options: &CreateOptions) -> Outcome {
    let agent = Agent::new();
    let search = async |word: &str| -> Outcome<Status> {
        let mut conversation =
            Conversation::create(host, agent.clone(), Workspace::temporary()?, options.clone()).await?;
        conversation.send_message(&format!("Go to /products?q={word}")).await?;
        conversation.send_message(&format!(r#"Verify "Search products" has value "{word}""#)).await?;
        let status = conversation.run().await?;
        conversation.close().await?;
        Ok(status)
    };
    assert_eq!(try_join_all(["kettle", "teapot", "mug"].map(search)).await?, [Status::Success; 3]);
    println!("three searches passed side by side");
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}

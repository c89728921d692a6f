//! The command line on stores as they are run in production: over TLS, and with blobs in S3.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;
use troupe_fixture::{PostgresServer, RedisServer, S3Server, Site, TestStore, free_port};

use crate::support::{Project, Running, failure};

#[test]
fn over_tls_only_a_trusted_server_is_used() {
    let project = Project::new();
    let make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=store -keyout key.pem -out cert.pem \
                -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let made = Command::new("openssl").args(make.split_whitespace()).current_dir(project.folder()).output().unwrap();
    assert!(made.status.success());
    std::fs::set_permissions(project.path("key.pem"), PermissionsExt::from_mode(0o600)).unwrap();
    let ([key, cert], port) =
        (["key.pem", "cert.pem"].map(|name| project.path(name).display().to_string()), free_port());
    let _redis =
        RedisServer::with(&format!("tls-port {port}\ntls-key-file {key}\ntls-cert-file {cert}\ntls-auth-clients no"));
    let postgres =
        PostgresServer::start_with_files(&["ssl=on"], &[("server.key", key.as_ref()), ("server.crt", cert.as_ref())]);
    for url in [format!("rediss://127.0.0.1:{port}"), format!("{}?sslmode=require", postgres.url())] {
        let gc = || project.command(&["gc", "--store", &url]);
        Running::start(gc().env("SSL_CERT_FILE", &cert)).finish().exits(0).mentions(&["removed"]);
        Running::start(&mut gc()).finish().exits(3).mentions(&["certificate"]);
    }
}

#[test]
fn screenshots_and_uploads_lie_in_s3_until_they_are_collected() {
    let (s3, site, store) = (S3Server::start(), Site::start(), TestStore::redis());
    let project = Project::with_store(store.url());
    let command = |arguments: &[&str]| {
        let mut command = project.command(arguments);
        command.envs(s3.environment()).env("TROUPE_BLOBS", "s3://shots/nightly");
        command
    };
    let troupe = |arguments: &[&str]| Running::start(&mut command(arguments)).finish();
    site.page("/form", "<input type=file aria-label=CV onchange='this.after(`${this.files[0].size} bytes`)'>");
    project.write("cv.txt", "x".repeat(5_000));
    let steps = ["Go to /form", r#"Upload "cv.txt" to "CV""#, r#"Verify "5000 bytes" is visible"#, r#"Click "Absent""#];
    project.write("suite.json", json!({"base_url": site.url(), "tests": [{"steps": steps}]}));
    let results = troupe(&["run", "suite.json", "--json", "-", "--step-timeout", "10s"]).exits(1).results();
    assert_eq!(failure(&results.tests[0]).step.as_deref(), Some(steps[3]));

    let (thread, tree) = (results.tests[0].thread_id.clone().unwrap(), s3.tree());
    let events = project.events(&thread);
    let shot = events.iter().find_map(|event| event["screenshots"][0].as_str()).unwrap();
    let upload = troupe_protocol::BlobId::of(project.read("cv.txt").as_bytes());
    assert!(tree.contains("nightly") && tree.contains(shot) && tree.contains(upload.as_str()), "{tree}");
    troupe(&["export", thread.as_str()]).exits(0).mentions(&["/9j/"]);
    project.troupe(&["export", thread.as_str()]).exits(3).mentions(&["--blobs"]);

    let refused = Running::start(command(&["gc"]).env("AWS_SECRET_ACCESS_KEY", "hunter2")).finish().exits(3);
    assert!(!refused.mentions(&["s3://shots/nightly"]).output().contains("hunter2"));
    troupe(&["gc", "--retention", "1ms"]).exits(0).mentions(&["batches: 1; threads: 1"]);
    let tree = s3.tree();
    assert!(!tree.contains(shot) && !tree.contains(upload.as_str()), "{tree}");
}

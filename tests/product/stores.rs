//! The command line on stores as they are run in production: over TLS, and with blobs in S3.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};
use troupe_fixture::{PostgresServer, RedisServer, S3Server, Site, TestStore, free_port};
use troupe_protocol::Record;

use crate::support::{Project, Running, failure};

/// Makes `NAME.key` and `NAME.pem`, for 127.0.0.1. It is self-signed and an authority's, unless `flags` say otherwise.
fn certify(project: &Project, name: &str, flags: &str) {
    let make = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -keyout {name}.key -out {name}.pem \
         -addext subjectAltName=IP:127.0.0.1 {flags}"
    );
    let made = Command::new("openssl").args(make.split_whitespace()).current_dir(project.folder()).output().unwrap();
    assert!(made.status.success(), "{made:?}");
    std::fs::set_permissions(project.path(&format!("{name}.key")), PermissionsExt::from_mode(0o600)).unwrap();
}

const NO_AUTHORITY: &str = "-addext basicConstraints=CA:FALSE";

/// Its database `postgres` takes any connection, and `template1` only one of this `kind`: `hostssl` or `hostnossl`.
fn postgres_with_tls(project: &Project, certificate: &str, kind: &str) -> PostgresServer {
    project.write("hba", format!("host postgres all 127.0.0.1/32 trust\n{kind} template1 all 127.0.0.1/32 trust\n"));
    let [key, pem, hba] =
        [&format!("{certificate}.key"), &format!("{certificate}.pem"), "hba"].map(|name| project.path(name));
    let files = [("server.key", key.as_path()), ("server.crt", &pem), ("pg_hba.conf", &hba)];
    PostgresServer::start_with_files(&["ssl=on", "log_connections=on", "fsync=off"], &files)
}

/// `url` has a host, a database and options. The outcome is `encrypted`, `plain`, or words of the refusal.
#[track_caller]
fn assert_connection(project: &Project, server: &PostgresServer, url: &str, outcome: &str) {
    let (host, rest) = url.split_once('/').unwrap();
    let whole = format!("{}/{rest}", server.url().trim_end_matches("/postgres").replace("127.0.0.1", host));
    let logged = server.log().len();
    let gc = project.troupe(&["gc", "--store", &whole]);
    let log = server.log().split_off(logged);
    let mut admitted: Vec<_> = log.lines().filter(|line| line.contains("connection authorized")).collect();
    admitted.dedup_by_key(|line| line.contains("SSL enabled"));
    let found = match (gc.code, &admitted[..]) {
        (Some(0), [line]) if line.contains("SSL enabled") => "encrypted",
        (Some(0), [_]) => "plain",
        (Some(2 | 3), []) => &gc.stderr,
        _ => panic!("{url}: {gc}\n{log}"),
    };
    assert!(found.contains(outcome), "{url}: {found}");
}

#[test]
fn postgresql_is_encrypted_and_verified_as_its_url_says() {
    let project = Project::new();
    certify(&project, "ca", "");
    certify(&project, "self", "");
    certify(&project, "signed", &format!("-CA ca.pem -CAkey ca.key {NO_AUTHORITY}"));
    project.write("bundle.pem", project.read("self.pem") + &project.read("ca.pem"));
    let server = postgres_with_tls(&project, "signed", "hostssl");
    for (url, outcome) in [
        ("127.0.0.1/postgres", "encrypted"),
        ("127.0.0.1/postgres?sslmode=prefer", "encrypted"),
        ("127.0.0.1/postgres?sslmode=allow", "plain"),
        ("127.0.0.1/template1?sslmode=allow", "encrypted"),
        ("127.0.0.1/postgres?sslmode=disable&sslrootcert=absent.pem", "plain"),
        ("127.0.0.1/template1?sslmode=disable", "no encryption"),
        ("127.0.0.1/postgres?sslmode=verify-full&sslrootcert=./bundle.pem", "encrypted"),
        ("localhost/postgres?sslmode=verify-full&sslrootcert=ca.pem", "not valid for name"),
        ("localhost/postgres?sslrootcert=ca.pem", "not valid for name"),
        ("localhost/postgres?sslmode=verify-ca&sslrootcert=ca.pem", "encrypted"),
        ("localhost/postgres?sslmode=require&sslrootcert=ca.pem", "encrypted"),
        ("127.0.0.1/postgres?sslmode=verify-ca&sslrootcert=self.pem", "UnknownIssuer"),
        ("127.0.0.1/postgres?sslmode=require&sslrootcert=self.pem", "UnknownIssuer"),
        ("127.0.0.1/postgres?sslmode=require", "as sslrootcert=FILE"),
        ("127.0.0.1/postgres?sslrootcert=system", "UnknownIssuer"),
        ("127.0.0.1/postgres?sslmode=prefer&sslrootcert=system", "needs sslmode=verify-full"),
        ("127.0.0.1/postgres?sslrootcert=absent.pem", "\"absent.pem\" cannot be read"),
        ("127.0.0.1/postgres?sslrootcert=ca.key", "holds no certificate"),
        ("127.0.0.1/postgres?sslmode=verify", "sslmode is disable, allow"),
        ("127.0.0.1/postgres?sslcert=me.pem", "sslcert is not supported"),
    ] {
        assert_connection(&project, &server, url, outcome);
    }
    let server = postgres_with_tls(&project, "self", "hostnossl");
    for (url, outcome) in [
        ("127.0.0.1/template1", "plain"),
        ("127.0.0.1/template1?sslmode=require&sslrootcert=self.pem", "SSL encryption"),
        ("127.0.0.1/postgres?sslmode=verify-full&sslrootcert=self.pem", "encrypted"),
        ("localhost/postgres?sslmode=verify-full&sslrootcert=self.pem", "not valid for name"),
        ("127.0.0.1/postgres?sslmode=verify-ca&sslrootcert=ca.pem", "invalid peer certificate"),
    ] {
        assert_connection(&project, &server, url, outcome);
    }
}

#[test]
fn a_redis_that_cannot_be_made_to_wait_for_a_replica_is_used_with_one_warning() {
    for (denied, warning) in
        [("-role -info", Some("neither ROLE nor INFO")), ("-role -wait", Some("refuses WAIT")), ("-role", None)]
    {
        let master = RedisServer::with(&format!("user qa on >word ~* +@all {denied}"));
        let _replica = RedisServer::replica_of(&master);
        let project = Project::with_store(format!("redis://qa:word@127.0.0.1:{}", master.port()));
        project.write("suite.json", json!([{"steps": ["Wait 1 second"]}]));
        let told = project.troupe(&["submit", "suite.json"]).exits(0).stderr;
        assert_eq!(told.matches("a failover may repeat").count(), warning.iter().len(), "{denied}: {told}");
        assert!(told.contains(warning.unwrap_or_default()), "{denied}: {told}");
    }
}

#[test]
fn over_tls_only_a_trusted_server_is_used() {
    let project = Project::new();
    certify(&project, "store", NO_AUTHORITY);
    let ([key, cert], port) =
        (["store.key", "store.pem"].map(|name| project.path(name).display().to_string()), free_port());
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
fn screenshots_traces_and_uploads_lie_in_s3_until_they_are_collected() {
    let (s3, site, store) = (S3Server::start(), Site::start(), TestStore::redis());
    let project = Project::with_store(store.url());
    let command = |arguments: &[&str]| {
        let mut command = project.command(arguments);
        command.envs(s3.environment()).env("TROUPE_BLOBS", "s3://shots/nightly");
        command
    };
    let troupe = |arguments: &[&str]| Running::start(&mut command(arguments)).finish();
    // Random text makes the page's snapshot too large to stay in the store.
    let filler = "<p><script>document.write(Array.from({length: 500}, Math.random).join(' '))</script>";
    site.page(
        "/form",
        &("<input type=file aria-label=CV onchange='this.after(`${this.files[0].size} bytes`)'>".to_owned() + filler),
    );
    project.write("cv.txt", "x".repeat(5_000));
    let steps = ["Go to /form", r#"Upload "cv.txt" to "CV""#, r#"Verify "5000 bytes" is visible"#, r#"Click "Absent""#];
    project.write("suite.json", json!({"base_url": site.url(), "tests": [{"steps": steps}]}));
    let results = troupe(&["run", "suite.json", "--json", "-", "--step-timeout", "10s"]).exits(1).results();
    assert_eq!(failure(&results.tests[0]).step.as_deref(), Some(steps[3]));

    let (thread, tree) = (results.tests[0].thread_id.clone().unwrap(), s3.tree());
    let events = project.events(&thread);
    let shot = events.iter().find_map(|event| event["screenshots"][0].as_str()).unwrap();
    let upload = troupe_protocol::BlobId::of(project.read("cv.txt").as_bytes());
    let log = Record::decode_log(&events.iter().map(Value::to_string).collect::<Vec<_>>()).unwrap();
    let mut traced = log.iter().filter_map(|record| record.details.trace.as_ref()).flat_map(|link| link.blobs());
    let snapshot = traced.find(|blob| tree.contains(blob.as_str())).expect(&tree);
    let blobs = [shot, upload.as_str(), snapshot.as_str()];
    assert!(tree.contains("nightly") && blobs.iter().all(|blob| tree.contains(blob)), "{tree}");
    troupe(&["export", thread.as_str()]).exits(0).mentions(&["/9j/"]);
    project.troupe(&["export", thread.as_str()]).exits(3).mentions(&["--blobs"]);

    let refused = Running::start(command(&["gc"]).env("AWS_SECRET_ACCESS_KEY", "hunter2")).finish().exits(3);
    assert!(!refused.mentions(&["s3://shots/nightly"]).output().contains("hunter2"));
    troupe(&["gc", "--retention", "1ms"]).exits(0).mentions(&["batches: 1; threads: 1"]);
    let tree = s3.tree();
    assert!(!blobs.iter().any(|blob| tree.contains(blob)), "{tree}");
}

//! The server under load, on each store: accepting 10,000 tests, opening their page, and streaming to 200 readers.

mod support;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::{Duration, Instant};

use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use support::arguments;
use support::command::{Service, troupe};
use tempfile::TempDir;
use troupe_fixture::{PASSWORD, Site, TestStore, journey_suite};

const TESTS: usize = 10_000;
const READERS: usize = 200;
const JOURNEYS: usize = 20;
const RUNS: usize = 3;

struct Server {
    _process: Service,
    url: String,
    client: Client,
    _folder: TempDir,
}

impl Server {
    fn start(store: &TestStore, workers: &str) -> Self {
        let (mut troupe, folder) = (troupe(), TempDir::new().expect("a folder"));
        troupe.args(["serve", "--listen", "127.0.0.1:0", "--workers", workers, "--store", &store.url()]);
        troupe.env("TROUPE_SECRET_PASSWORD", PASSWORD).current_dir(&folder).stderr(Stdio::piped());
        let mut process = troupe.spawn().expect("troupe starts");
        let mut log = BufReader::new(process.stderr.take().expect("it is piped")).lines().map_while(Result::ok);
        let url = log.find_map(|line| Some(line.strip_prefix("listening on ")?.to_owned()));
        std::thread::spawn(move || log.for_each(drop));
        let client = Client::builder().no_proxy().tls_certs_only([]).build().expect("a client");
        Self { _process: Service(process), url: url.expect("troupe serve listens"), client, _folder: folder }
    }

    fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(format!("{}{path}", self.url))
    }

    async fn submit(&self, body: String) -> String {
        let accepted = json_of(self.client.post(format!("{}/v1/batches", self.url)).body(body)).await;
        accepted["batch_id"].as_str().expect("a batch's id").to_owned()
    }
}

async fn text_of(request: RequestBuilder) -> String {
    let response = request.send().await.and_then(reqwest::Response::error_for_status).expect("an answer");
    response.text().await.expect("a whole body")
}

async fn json_of(request: RequestBuilder) -> Value {
    serde_json::from_str(&text_of(request).await).expect("JSON")
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

async fn large_batch(name: &str, new_store: fn() -> TestStore, runs: usize) {
    let (mut accepted, mut opened) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        let store = new_store();
        let server = Server::start(&store, "0");
        let body = json!({"suites": [journey_suite(&server.url, TESTS)]}).to_string();
        let start = Instant::now();
        let batch = server.submit(body).await;
        accepted.push(start.elapsed().as_secs_f64());

        let start = Instant::now();
        text_of(server.get(&format!("/ui/batches/{batch}"))).await;
        opened.push(start.elapsed().as_secs_f64());
    }
    println!("{name:<6} {TESTS} tests accepted in {:.2} s", median(accepted));
    println!("{name:<6} their page opened in {:.2} s", median(opened));
}

/// The seconds that a batch takes while `readers` stream its threads. One of them never reads.
async fn streamed_batch(server: &Server, journeys: usize, readers: usize) -> f64 {
    let (site, start) = (Site::start(), Instant::now());
    let batch = server.submit(json!({"suites": [journey_suite(&site.url(), journeys)]}).to_string()).await;
    let thread = |reader: usize| format!("/v1/threads/{batch}.{}.1", reader % journeys);
    let _stalled = (readers > 0).then(|| {
        let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).expect("a connection");
        write!(socket, "GET {}/stream HTTP/1.1\r\nHost: localhost\r\n\r\n", thread(0)).expect("a request");
        socket
    });
    let stream = |reader| (reader, tokio::spawn(text_of(server.get(&format!("{}/stream", thread(reader))))));
    let live: Vec<_> = (1..readers).map(stream).collect();
    let status = loop {
        let status = json_of(server.get(&format!("/v1/batches/{batch}/status"))).await;
        if status["done"] == true {
            break status;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    };
    let seconds = start.elapsed().as_secs_f64();
    assert_eq!(status["summary"]["passed"], journeys, "every journey passes");
    for (reader, stream) in live {
        let stream = stream.await.expect("the stream ends");
        let data = stream.lines().filter_map(|line| line.strip_prefix("data: "));
        let heard: Value = data.map(|event| serde_json::from_str::<Value>(event).expect("an event")).collect();
        let stored = json_of(server.get(&format!("{}/events?limit=1000", thread(reader)))).await;
        assert_eq!(heard, stored["events"], "reader {reader} gets every event");
    }
    seconds
}

/// `cargo bench --bench service -- --once` makes one short run in place of taking medians.
#[tokio::main]
async fn main() {
    let Some(words) = arguments::words() else { return };
    let (runs, journeys) = if words.iter().any(|word| word == "--once") { (1, 2) } else { (RUNS, JOURNEYS) };
    for (name, new_store) in [("SQLite", TestStore::sqlite as fn() -> TestStore), ("Redis", TestStore::redis)] {
        large_batch(name, new_store, runs).await;
        let store = new_store();
        let server = Server::start(&store, "4");
        // The browser's first pages are slow, and would count against whichever came first.
        streamed_batch(&server, 2, 0).await;
        let (mut alone, mut watched) = (Vec::new(), Vec::new());
        for _ in 0..runs {
            alone.push(streamed_batch(&server, journeys, 0).await);
            watched.push(streamed_batch(&server, journeys, READERS).await);
        }
        let (alone, watched) = (median(alone), median(watched));
        println!("{name:<6} {journeys} journeys in {alone:.2} s, and in {watched:.2} s with {READERS} readers");
    }
}

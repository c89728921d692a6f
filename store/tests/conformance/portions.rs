//! A large batch is dealt with in portions, between which a store serves others.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use troupe_fixture::{PostgresServer, RedisServer, TestStore};
use troupe_store::*;

use super::{Case, LONG};

const PORTION: usize = 250;
const WAITING: usize = 3 * PORTION + 10;

/// A setup, and behind its gate: many jobs that want one lock, a free one, and a later one in another queue.
async fn submit_large_batch(case: &Case) {
    let gated = |name: &str, rank: usize| Job { gate: Some(0), ..case.job(name, rank as i64) };
    let mut jobs = vec![Job { opens: Some(0), ..case.job("setup", 0) }];
    jobs.push(Job { queue: Queue::new(case.batch.clone(), ["a".to_owned()]), ..gated("later", WAITING + 2) });
    // The lowest rank is in the last portion.
    for rank in (0..=WAITING).rev() {
        let mut job = gated(&format!("locked{rank}"), rank);
        job.unit.test.locks = vec!["x".into()];
        jobs.push(job);
    }
    jobs.push(gated("free", WAITING + 1));
    case.submit(&jobs).await;
}

async fn claims_look_past_all_that_wait(case: &Case) {
    submit_large_batch(case).await;
    case.finish(&case.claim(LONG).await.unwrap().lease, None).await;
    assert_eq!(case.store.backlog().await.unwrap().iter().map(|entry| entry.waiting).sum::<usize>(), WAITING + 3);
    let holder = case.claim(LONG).await.unwrap().lease;
    assert_eq!(holder.thread.as_str(), "locked0");
    for expected in [Some("free"), Some("later"), None] {
        assert_eq!(case.next().await.as_deref(), expected);
    }
    case.finish(&holder, None).await;
    assert_eq!(case.next().await.as_deref(), Some("locked1"));
}

#[tokio::test(flavor = "multi_thread")]
async fn sqlite_finds_the_next_job_behind_several_portions() {
    let place = TestStore::sqlite();
    claims_look_past_all_that_wait(&Case::open(&place.url()).await).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_postgres_transaction_moves_more_than_a_portion_to_a_lane() {
    let place = PostgresServer::start(&[]);
    claims_look_past_all_that_wait(&Case::open(&place.url()).await).await;
    let (client, connection) = tokio_postgres::connect(&place.url(), tokio_postgres::NoTls).await.unwrap();
    tokio::spawn(connection);
    // A row's xmin is the transaction that last wrote it.
    let select = "SELECT COUNT(*) FROM troupe.jobs WHERE lane <> '' GROUP BY xmin::text ORDER BY 1";
    let moved = client.query(select, &[]).await.unwrap();
    assert_eq!(Vec::from_iter(moved.iter().map(|row| row.get::<_, i64>(0) as usize)), [10, PORTION, PORTION, PORTION]);
}

#[tokio::test(flavor = "multi_thread")]
async fn no_redis_script_moves_more_than_a_portion() {
    let redis = RedisServer::start();
    let mut monitor = BufReader::new(TcpStream::connect(("127.0.0.1", redis.port())).unwrap());
    monitor.get_mut().write_all(b"MONITOR\r\n").unwrap();
    monitor.read_line(&mut String::new()).unwrap();

    let case = Case::open(&redis.url()).await;
    claims_look_past_all_that_wait(&case).await;
    let keys = Vec::from_iter((0..WAITING).map(|test| test.to_string()));
    assert_eq!(case.store.history(&keys, 1).await.unwrap().len(), WAITING);
    assert!(case.store.forget_batch(&"other".parse().unwrap(), &keys).await.unwrap());
    redis.ask("ECHO the-end");

    let lines = Vec::from_iter(monitor.lines().map(Result::unwrap).take_while(|line| !line.contains("the-end")));
    // A script's commands follow one another, and any client's command ends them.
    let scripts = Vec::from_iter(lines.split(|line| !line.contains(" lua] ")));
    for (command, key) in [("RPUSH", ":parked:"), ("ZADD", ":queue:"), ("ZADD", ":lane:"), ("LRANGE", ":history:")] {
        let is_one = |line: &&String| line.contains(&format!("\"{command}\"")) && line.contains(key);
        let most = scripts.iter().map(|script| script.iter().filter(is_one).count()).max();
        assert_eq!(most, Some(PORTION), "{command} on {key}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_claim_queues_what_a_caller_that_died_left_pending() {
    let redis = RedisServer::start();
    let case = Case::open(&redis.url()).await;
    submit_large_batch(&case).await;
    case.claim(LONG).await.unwrap();
    // As if the setup's holder had opened the gate, and died before it queued anything.
    let batch = &case.batch;
    redis.ask(&format!("HSET {{troupe}}:1:pending parked:{batch}:0 {batch}"));
    redis.ask("DEL {troupe}:1:leases");
    assert_eq!(case.store.backlog().await.unwrap().len(), 2, "the batch is not taken for lost");
    assert_eq!(case.next().await.as_deref(), Some("locked0"));
}

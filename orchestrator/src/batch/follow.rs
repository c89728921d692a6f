//! Following a batch as its attempts finish, on whichever workers.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use troupe_protocol::{AttemptResult, BatchResults, BatchSpec, TestResult, ThreadId, Unit};
use troupe_store::{Store, StoreError, retry_while_unavailable};

use super::source::Source;
use super::standing::Standing;

/// Changes are announced, so this only bounds the wait for one that was missed.
const LONGEST_SILENCE: Duration = Duration::from_secs(1);
/// Checks in a row, a silence apart, that must find the batch lost. One alone may have raced its last result.
const CHECKS_OF_A_LOSS: u32 = 2;

#[derive(Debug)]
#[non_exhaustive]
pub enum News {
    /// The test as it stands after an attempt at it ended.
    AttemptEnded(Box<TestResult>),
    /// No live worker can take some of the tests, which need these things.
    Unserved(Vec<String>),
    /// The batch is not done until this attempt is resumed or stopped.
    Paused(ThreadId),
}

pub struct Follower {
    source: Arc<dyn Source>,
    batch: BatchSpec,
    /// In the order in which they ended.
    attempts: Vec<AttemptResult>,
    /// For each unit, the places of its attempts in `attempts`.
    by_unit: Vec<Vec<usize>>,
    finished: usize,
    /// Attempts that the store has told of, and no longer has.
    forgotten: Vec<AttemptResult>,
    is_lost: bool,
}

impl Follower {
    pub fn new(store: Arc<dyn Store>, batch: BatchSpec) -> Self {
        Self::through(Arc::new(store), batch)
    }

    pub fn through(source: Arc<dyn Source>, batch: BatchSpec) -> Self {
        let by_unit = vec![Vec::new(); batch.units.len()];
        Self { source, by_unit, batch, attempts: Vec::new(), finished: 0, forgotten: Vec::new(), is_lost: false }
    }

    pub fn source(&self) -> &dyn Source {
        self.source.as_ref()
    }

    pub fn batch(&self) -> &BatchSpec {
        &self.batch
    }

    /// As of the last look at the store.
    pub fn results(&self) -> BatchResults {
        BatchResults::new(&self.batch, &self.attempts)
    }

    pub fn unfinished(&self) -> impl Iterator<Item = &Unit> {
        let is_open = |places: &Vec<usize>| places.last().is_none_or(|place| !self.attempts[*place].last);
        self.batch.units.iter().zip(&self.by_unit).filter(move |(_, places)| is_open(places)).map(|(unit, _)| unit)
    }

    /// Whether [`follow`](Self::follow) found that the store has lost the batch. The results then stay as they are.
    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    /// Takes in the attempts that have ended since the last look.
    pub async fn catch_up(&mut self, mut tell: impl FnMut(News)) -> Result<(), StoreError> {
        if self.is_lost {
            return Ok(());
        }
        let known = self.attempts.len().min(1);
        let mut news =
            retry_while_unavailable(|| self.source.attempts(&self.batch.id, self.attempts.len() - known)).await?;
        // A failover may lose the latest results, which then come again, in another order.
        if news.get(..known) != self.attempts.get(self.attempts.len() - known..)
            || news[known..].iter().any(|new| self.has(new))
        {
            news = retry_while_unavailable(|| self.source.attempts(&self.batch.id, 0)).await?;
            let before = std::mem::replace(self, Self::through(self.source.clone(), self.batch.clone()));
            news.into_iter().for_each(|attempt| self.take_in(!before.has(&attempt), attempt, &mut tell));
            self.forgotten =
                before.forgotten.into_iter().chain(before.attempts).filter(|attempt| !self.has(attempt)).collect();
        } else {
            news.drain(known..).for_each(|attempt| self.take_in(true, attempt, &mut tell));
        }
        Ok(())
    }

    fn has(&self, attempt: &AttemptResult) -> bool {
        let mut places = self.by_unit.get(attempt.unit as usize).into_iter().flatten();
        places.any(|place| self.attempts[*place].thread_id == attempt.thread_id)
    }

    fn take_in(&mut self, is_news: bool, attempt: AttemptResult, tell: &mut impl FnMut(News)) {
        let position = attempt.unit as usize;
        self.finished += usize::from(attempt.last);
        self.attempts.push(attempt);
        if let Some(places) = self.by_unit.get_mut(position) {
            places.push(self.attempts.len() - 1);
            if is_news {
                let own = places.iter().map(|place| self.attempts[*place].clone()).collect();
                tell(News::AttemptEnded(Box::new(TestResult::new(&self.batch, position, own))));
            }
        }
    }

    /// Takes back the results that the store forgot, since their tests will not run again, and names the cause.
    fn give_up(&mut self, standing: Standing) -> StoreError {
        self.is_lost = true;
        let kept = std::mem::take(&mut self.attempts);
        self.finished = 0;
        self.by_unit.iter_mut().for_each(Vec::clear);
        let is_kept: HashSet<_> = kept.iter().map(|attempt| attempt.thread_id.clone()).collect();
        self.forgotten.retain(|attempt| !is_kept.contains(&attempt.thread_id));
        for attempt in std::mem::take(&mut self.forgotten).into_iter().chain(kept) {
            self.take_in(false, attempt, &mut drop);
        }
        let what = match standing {
            Standing::Stranded => "the unfinished tests of batch",
            Standing::Done => "some results of batch",
            Standing::Open | Standing::Gone => "batch",
        };
        StoreError::Failed(format!(
            "it has lost {what} {}. Redis does so when it restarts without `appendonly yes`, or evicts keys without \
             `maxmemory-policy noeviction`. Check it with `troupe doctor`, and run the tests again",
            self.batch.id
        ))
    }

    /// Returns when every test has its verdict, and fails if the store loses what that takes. It may be dropped at any
    /// point, and loses nothing.
    pub async fn follow(&mut self, mut tell: impl FnMut(News)) -> Result<(), StoreError> {
        let mut changes = self.source.changes();
        let (mut checked_at, mut unserved, mut paused) = (Instant::now(), None, Vec::new());
        let (mut ended_by_then, mut bad_checks) = (self.attempts.len(), 0);
        loop {
            self.catch_up(&mut tell).await?;
            if self.finished >= self.batch.units.len() {
                return Ok(());
            }
            if checked_at.elapsed() >= LONGEST_SILENCE {
                let before = std::mem::replace(
                    &mut unserved,
                    retry_while_unavailable(|| self.source.unserved(&self.batch.id)).await?,
                );
                unserved.iter().filter(|_| before != unserved).for_each(|needs| tell(News::Unserved(needs.clone())));
                let activity = retry_while_unavailable(|| self.source.activity(&self.batch.id)).await?;
                let told = std::mem::replace(&mut paused, activity.paused);
                paused.iter().filter(|thread| !told.contains(thread)).for_each(|new| tell(News::Paused(new.clone())));
                let has_moved = std::mem::replace(&mut ended_by_then, self.attempts.len()) < self.attempts.len();
                let standing = if has_moved {
                    Standing::Open
                } else {
                    retry_while_unavailable(|| self.source.standing(&self.batch.id)).await?
                };
                // Also `Done` is bad here, where some tests have no result.
                bad_checks = if standing == Standing::Open { 0 } else { bad_checks + 1 };
                if bad_checks == CHECKS_OF_A_LOSS {
                    return Err(self.give_up(standing));
                }
                checked_at = Instant::now();
            }
            match &mut changes {
                Some(changes) => drop(tokio::time::timeout(LONGEST_SILENCE, changes.changed()).await),
                None => tokio::time::sleep(LONGEST_SILENCE / 4).await,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use async_trait::async_trait;
    use tokio::sync::watch;
    use troupe_protocol::{BatchId, BlobId, Verdict};

    use super::*;
    use crate::batch::Plan;

    /// Has the results of the tests at these positions.
    #[derive(Default)]
    struct Results(std::sync::Mutex<Vec<u32>>);

    #[async_trait]
    impl Source for Results {
        async fn attempts(&self, id: &BatchId, skip: usize) -> Result<Vec<AttemptResult>, StoreError> {
            let result = |unit: &u32| {
                let thread = ThreadId::of_attempt(id, *unit, 1);
                let mut result = AttemptResult::without_log(thread, *unit, Verdict::Passed, None);
                result.last = true;
                result
            };
            Ok(self.0.lock().unwrap().iter().skip(skip).map(result).collect())
        }

        async fn batch(&self, _: &BatchId) -> Result<Option<BatchSpec>, StoreError> {
            Ok(None)
        }

        async fn unserved(&self, _: &BatchId) -> Result<Option<Vec<String>>, StoreError> {
            Ok(None)
        }

        async fn events(&self, _: &ThreadId) -> Result<Option<Vec<String>>, StoreError> {
            Ok(None)
        }

        async fn blob(&self, _: &ThreadId, _: &BlobId) -> Result<Option<Vec<u8>>, StoreError> {
            Ok(None)
        }

        fn changes(&self) -> Option<watch::Receiver<()>> {
            None
        }
    }

    #[tokio::test]
    async fn results_that_a_failover_lost_and_that_come_in_another_order_are_counted_once() {
        for later in [&[&[0][..], &[0, 2, 1]][..], &[&[0, 2, 1]], &[&[2, 1, 0]]] {
            let (source, folder) = (Arc::new(Results::default()), tempfile::tempdir().unwrap());
            std::fs::write(folder.path().join("s.yaml"), "- steps: [Reload]\n".repeat(3)).unwrap();
            let mut follower = Follower::through(
                source.clone(),
                Plan::default().batch(crate::suite::load(&[folder.path().to_owned()]).0),
            );
            for stored in [&[0, 1][..]].iter().chain(later) {
                *source.0.lock().unwrap() = stored.to_vec();
                follower.catch_up(drop).await.unwrap();
            }
            assert_eq!((follower.finished, follower.attempts.len(), follower.unfinished().count()), (3, 3, 0));
        }
    }
}

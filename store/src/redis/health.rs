//! What INFO tells of the server's room and settings. Hosted servers deny CONFIG.

/// The rest is for the threads that are running.
const MOST_FOR_BATCHES: f64 = 0.9;

pub(super) struct Info(pub(super) String);

impl Info {
    fn field(&self, name: &str) -> Option<&str> {
        self.0.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))
    }

    pub(super) fn is_nearly_full(&self) -> bool {
        let [used, most] =
            ["used_memory", "maxmemory"].map(|name| self.field(name).and_then(|n| n.parse().ok()).unwrap_or(0.0));
        most > 0.0 && used > most * MOST_FOR_BATCHES
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let evicting = self.field("maxmemory_policy").filter(|policy| policy.starts_with("allkeys"));
        let warnings = [
            (self.field("aof_enabled") == Some("0"))
                .then(|| "Redis forgets recent events when it restarts: set `appendonly yes`".to_owned()),
            evicting
                .map(|policy| format!("Redis evicts threads when full ({policy}): set `maxmemory-policy noeviction`")),
            self.is_nearly_full().then(|| super::server::FULL.to_owned()),
        ];
        warnings.into_iter().flatten().collect()
    }
}

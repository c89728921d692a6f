//! The Lua scripts, each behind the shared prelude.

use std::sync::LazyLock;

use redis::Script;

macro_rules! scripts {
    ($($name:ident = $file:literal;)*) => {$(
        pub(super) static $name: LazyLock<Script> =
            LazyLock::new(|| {
                Script::new(concat!(include_str!("lua/prelude.lua"), include_str!("lua/portions.lua"), include_str!($file)))
            });
    )*};
}

scripts! {
    ACQUIRE = "lua/acquire.lua";
    APPEND = "lua/append.lua";
    BACKLOG = "lua/backlog.lua";
    BATCHES = "lua/batches.lua";
    CANCEL = "lua/cancel.lua";
    CHARGE = "lua/charge.lua";
    CLAIM = "lua/claim.lua";
    FINISH = "lua/finish.lua";
    FORGET_BATCH = "lua/forget_batch.lua";
    FORGET_THREAD = "lua/forget_thread.lua";
    HISTORY = "lua/history.lua";
    PAUSE = "lua/pause.lua";
    QUEUE_PORTION = "lua/queue_portion.lua";
    RELEASE = "lua/release.lua";
    RENEW = "lua/renew.lua";
    REQUEUE = "lua/requeue.lua";
    REQUEST_STOP = "lua/request_stop.lua";
    SUBMIT = "lua/submit.lua";
    THREAD = "lua/thread.lua";
    UNPAUSE = "lua/unpause.lua";
    WORKERS = "lua/workers.lua";
}

"""What the peers' scripts share: their environment, their clock and their last line."""

import gc
import json
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from importlib.metadata import version
from threading import Barrier
from uuid import UUID, uuid4

CALLS = 10
PROMPT = "Take notes."

# The libraries read these as they are imported. An empty value overrides one that the caller has set.
OFFLINE = {
    "LANGCHAIN_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_AUTOROUTER_PRESETS": "True",
    "LITELLM_LOCAL_BLOG_POSTS": "True",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_POLICY_TEMPLATES": "True",
    "LITELLM_MODE": "PRODUCTION",
    "LMNR_PROJECT_API_KEY": "",
    "LOG_LEVEL": "ERROR",
    "OPENHANDS_SUPPRESS_BANNER": "1",
    "OTEL_ENDPOINT": "",
    "OTEL_EXPORTER_OTLP_ENDPOINT": "",
    "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "",
    "OTEL_SDK_DISABLED": "true",
    "no_proxy": "*",
}

Timer = Callable[[], AbstractContextManager[None]]
# Runs the given conversations, so many at once, within the timer. Its set-up stays outside.
Work = Callable[[Sequence[UUID], int, Timer], None]

# A barrier cannot be sent to a running process, only handed over as it starts.
_barriers: list[Barrier] = []


def arguments(usage: str) -> list[str]:
    """The command line's arguments, one for each word of `usage`."""
    if len(sys.argv) - 1 != len(usage.split()):
        sys.exit(f"Usage: {sys.argv[0]} {usage}")
    return sys.argv[1:]


def settle() -> None:
    """Spares the peer from collecting garbage among the many objects that its imports leave behind."""
    gc.collect()
    gc.freeze()


def time_conversations(work: Work, conversations: int, concurrency: int) -> tuple[float, list[UUID]]:
    """The seconds from the first start to the last end, and the conversations' ids.

    One interpreter keeps to one core, so $PROCESSES of them share the conversations and the concurrency.
    """
    processes = min(int(os.environ.get("PROCESSES", "1")), conversations, concurrency)
    if processes < 1:
        sys.exit("CONVERSATIONS, CONCURRENCY and PROCESSES must be at least 1")
    ids = [uuid4() for _ in range(conversations)]
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(processes, context, _barriers.append, (context.Barrier(processes),)) as pool:
        shares = [
            pool.submit(_time_share, work, ids[n::processes], len(range(n, concurrency, processes)))
            for n in range(processes)
        ]
        moments = [moment for share in shares for moment in share.result()]
    return max(moments) - min(moments), ids


def _time_share(work: Work, ids: Sequence[UUID], concurrency: int, /) -> list[float]:
    moments: list[float] = []

    @contextmanager
    def timer() -> Iterator[None]:
        settle()
        _barriers[0].wait()
        moments.append(time.monotonic())
        yield
        moments.append(time.monotonic())

    try:
        work(ids, concurrency, timer)
    except BaseException:
        # The other processes would wait for this one for ever.
        _barriers[0].abort()
        raise
    return moments


def report(seconds: float, count: int, wanted: int, package: str) -> None:
    if count != wanted:
        sys.exit(f"Read back {count}, wanted {wanted}")
    print(json.dumps({"seconds": seconds, "count": count, "version": version(package)}))

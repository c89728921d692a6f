"""What the apps know of the test that made the present request."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from catalog import Difference, Rewrite

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
AsgiApp = Callable[[Message, Receive, Send], Awaitable[None]]


@dataclass(frozen=True)
class Visit:
    """One test's own copy of the data, and how its variant differs."""

    database: Path
    difference: Difference


current_visit: ContextVar[Visit] = ContextVar("visit")
current_path: ContextVar[str] = ContextVar("path")


def rewritten(text: str, rewrite: Rewrite | None) -> str:
    if rewrite and current_path.get().endswith(rewrite.path):
        return text.replace(rewrite.old, rewrite.new)
    return text


def rewritten_query(sql: str) -> str:
    return rewritten(sql, current_visit.get().difference.query)


def has_fault(name: str) -> bool:
    return current_visit.get().difference.fault == name

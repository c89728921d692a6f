"""Datasette, showing the database of the present visit under the name "library"."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from datasette.app import Datasette
from datasette.database import Database

from apps.visit import AsgiApp, current_visit, rewritten_query

# With the usual limits, a busy machine would leave facets out of the page.
TIME_LIMITS = dict.fromkeys(["sql_time_limit_ms", "facet_time_limit_ms", "facet_suggest_time_limit_ms"], 10_000)


class VisitDatabase(Database):
    async def execute(self, sql: str, *others: Any, **options: Any) -> Any:
        return await super().execute(rewritten_query(sql), *others, **options)

    async def execute_fn(self, fn: Callable[[sqlite3.Connection], Any]) -> Any:
        with closing(sqlite3.connect(f"{current_visit.get().database.as_uri()}?mode=ro", uri=True)) as connection:
            self.ds._prepare_connection(connection, self.name)
            return fn(connection)

    async def table_counts(self, limit: int = 10) -> Any:
        return await super().table_counts(TIME_LIMITS["sql_time_limit_ms"])


def create(seed: Path) -> AsgiApp:
    datasette = Datasette(settings=TIME_LIMITS | {"default_cache_ttl": 0})
    datasette.add_database(VisitDatabase(datasette, path=str(seed), is_mutable=True), name="library")
    datasette.remove_database("_memory")
    app: AsgiApp = datasette.app()
    return app

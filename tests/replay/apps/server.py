"""Serves all the apps on three ports, one for each variant. /start/CASE gives a browser data of its own."""

import json
import mimetypes
import secrets
import shutil
import socket
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import uvicorn

from apps import django_site, library
from apps.visit import AsgiApp, Message, Receive, Send, Visit, current_path, current_visit, rewritten
from catalog import HERE, VARIANTS, Case, Variant

TODOMVC = Path(sys.prefix) / "todomvc"
READY = "<!doctype html><title>Ready</title><script>{script}</script><p>The test data is ready.</p>"


def run_sql(database: Path, script: str) -> None:
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; {script}")


def todomvc_script(database: Path) -> str:
    """A script that puts the to-dos where TodoMVC keeps them."""
    with closing(sqlite3.connect(database)) as connection:
        rows = connection.execute("SELECT id, title, completed FROM todos ORDER BY id").fetchall()
    todos = [{"id": number, "title": title, "completed": bool(completed)} for number, title, completed in rows]
    return f"localStorage['todos-vanillajs'] = JSON.stringify({json.dumps({'todos': todos})})"


async def respond(send: Send, status: int, body: bytes, headers: dict[str, str]) -> None:
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    await send({"type": "http.response.body", "body": body})


async def send_file(send: Send, folder: Path, name: str, caching: str) -> None:
    file = (folder / (name or "index.html")).resolve()
    if not file.is_relative_to(folder.resolve()) or not file.is_file():
        return await respond(send, 404, b"Not found", {"content-type": "text/plain"})
    kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
    await respond(send, 200, file.read_bytes(), {"content-type": kind, "cache-control": caching})


def rewriting(send: Send, visit: Visit) -> Send:
    """Holds a response back until it is whole, and applies the variant's rewrite to it."""
    chunks: list[bytes] = []

    async def send_rewritten(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = [header for header in message["headers"] if header[0].lower() != b"content-length"]
            return await send(message | {"headers": headers})
        chunks.append(message.get("body", b""))
        if not message.get("more_body"):
            text = rewritten(b"".join(chunks).decode(errors="surrogateescape"), visit.difference.response)
            await send({"type": "http.response.body", "body": text.encode(errors="surrogateescape")})

    return send_rewritten


class Front:
    """The ASGI app that starts visits, and passes their requests to Django, Datasette or TodoMVC's files."""

    def __init__(self, cases: dict[str, Case], variants_by_port: dict[int, Variant], folder: Path) -> None:
        self._cases = cases
        self._variants_by_port = variants_by_port
        self._folder = folder
        self._visits: dict[str, Visit] = {}
        self._admin: AsgiApp = django_site.create(self._seed("admin"))
        for data in HERE.glob("data/*.sql"):
            run_sql(self._seed(data.stem), data.read_text())
        self._datasette: AsgiApp = library.create(self._seed("datasette"))

    def _seed(self, app: str) -> Path:
        return self._folder / f"{app}.db"

    async def _start(self, case: Case, variant: Variant, send: Send) -> None:
        token = secrets.token_hex(8)
        visit = self._visits[token] = Visit(self._folder / f"{token}.db", case.differences[variant])
        shutil.copyfile(self._seed(case.app), visit.database)
        run_sql(visit.database, visit.difference.sql)
        page = READY.format(script=todomvc_script(visit.database) if case.app == "todomvc" else "")
        headers = {"content-type": "text/html", "set-cookie": f"visit={token}; Path=/; HttpOnly"}
        await respond(send, 200, page.encode(), headers)

    def _visit_of(self, scope: Message) -> Visit | None:
        cookies = dict(scope["headers"]).get(b"cookie", b"").decode("latin-1").split("; ")
        token = next((cookie.removeprefix("visit=") for cookie in cookies if cookie.startswith("visit=")), "")
        return self._visits.get(token)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        path: str = scope["path"]
        if path.startswith("/start/") and (case := self._cases.get(path.removeprefix("/start/"))):
            return await self._start(case, self._variants_by_port[scope["server"][1]], send)
        if path.startswith("/static/"):
            return await send_file(send, django_site.STATIC, path.removeprefix("/static/"), "max-age=3600")
        visit = self._visit_of(scope)
        if not visit or path.startswith("/start/") or path == "/favicon.ico":
            return await respond(send, 404, b"Begin at /start/CASE.", {"content-type": "text/plain"})
        current_visit.set(visit)
        current_path.set(path)
        send = rewriting(send, visit)
        if path.startswith("/todos/"):
            await send_file(send, TODOMVC, path.removeprefix("/todos/"), "no-store")
        elif path.startswith("/admin/"):
            await self._admin(scope, receive, send)
        else:
            await self._datasette(scope, receive, send)


@contextmanager
def serving(cases: dict[str, Case], folder: Path) -> Iterator[dict[Variant, str]]:
    """Serves from another thread, keeps its databases in `folder`, and yields each variant's base URL."""
    sockets = {variant: socket.create_server(("127.0.0.1", 0)) for variant in VARIANTS}
    for listener in sockets.values():
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    ports = {listener.getsockname()[1]: variant for variant, listener in sockets.items()}
    front = Front(cases, ports, folder)
    server = uvicorn.Server(uvicorn.Config(front, lifespan="off", log_level="warning", timeout_graceful_shutdown=2))
    thread = threading.Thread(target=server.run, args=[list(sockets.values())])
    thread.start()
    try:
        yield {variant: f"http://127.0.0.1:{port}" for port, variant in ports.items()}
    finally:
        server.should_exit = True
        thread.join()

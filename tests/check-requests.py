#!/usr/bin/env python3
"""Runs an open-ended step in each API and call style, and holds every request to the types of the provider's SDK.

Usage: scripts/check-requests, which installs the SDKs. The model is a server on loopback. It calls a tool, so that
the next request has a history, and then refuses. Its answers are held to the SDKs' types too.
"""

import collections.abc
import functools
import http.server
import json
import os
import subprocess
import sys
import tempfile
import threading
import types
import typing
from pathlib import Path
from typing import Any

import anthropic
import typing_extensions
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from google.genai import types as gemini
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses import Response
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming

Json = dict[str, Any]

TROUPE = os.path.abspath(os.environ.get("TROUPE", "target/debug/troupe"))
PAGE = b"<title>Shop</title><h1>Kettles</h1><label>Amount <input></label><button>Add to cart</button>"
# No such tool is offered, so the check does not depend on those that are. The call gets a result all the same.
TOOL = "look_around"
JSON_CALL = json.dumps({"thought": "First a look.", "tool": TOOL, "arguments": {}})


@functools.cache
def fields_of(typed_dict: Any) -> Json:
    return dict(typing_extensions.get_type_hints(typed_dict, include_extras=True))


def mismatches(value: Any, hint: Any, at: str) -> list[str]:
    """Where `value` departs from `hint`. Pydantic would skip unknown fields, and read an `Iterable` only on demand."""
    origin: Any = typing.get_origin(hint)
    arguments = typing.get_args(hint)
    wrong = [f"{at}: {json.dumps(value)[:60]} is not {str(hint)[:100]}"]
    if origin in (typing.Required, typing.NotRequired, typing.Annotated):
        return mismatches(value, arguments[0], at)
    if origin in (typing.Union, types.UnionType):
        outcomes = [mismatches(value, choice, at) for choice in arguments]
        # The choice that fits best is one that fails only further in.
        return min(outcomes, key=lambda found: (any(line.startswith(f"{at}:") for line in found), len(found)))
    if origin is typing.Literal:
        return [] if value in arguments else wrong
    if typing_extensions.is_typeddict(hint):
        if not isinstance(value, dict):
            return wrong
        fields = fields_of(hint)
        required = [name for name, field in fields.items() if getattr(field, "__origin__", None) is typing.Required]
        found = [f"{at}.{name}: missing" for name in required if name not in value]
        for name, item in value.items():
            found += mismatches(item, fields[name], f"{at}.{name}") if name in fields else [f"{at}.{name}: unknown"]
        return found
    if origin is dict:
        if not isinstance(value, dict):
            return wrong
        return [line for name, item in value.items() for line in mismatches(item, arguments[1], f"{at}.{name}")]
    if origin in (list, collections.abc.Iterable, collections.abc.Sequence):
        if not isinstance(value, list):
            return wrong
        return [line for index, item in enumerate(value) for line in mismatches(item, arguments[0], f"{at}[{index}]")]
    return [] if isinstance(value, (int, float) if hint is float else origin or hint) else wrong


def keywords(schema: Json) -> set[str]:
    """Those of `schema` and of the schemas within it."""
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    inner += [schema["items"]] if "items" in schema else []
    return set(schema).union(*map(keywords, inner))


def check_anthropic(body: Json) -> list[str]:
    found = mismatches(body, MessageCreateParamsNonStreaming, "body")
    if schema := body.get("output_config", {}).get("format", {}).get("schema"):
        # The SDK takes out what the API refuses.
        refused = keywords(schema) - keywords(anthropic.transform_schema(schema))
        found += [f"the answer's schema has {keyword}" for keyword in sorted(refused)]
    return found


def check_gemini(body: Json) -> list[str]:
    """This SDK has a type for each field of the request, which refuses unknown names."""
    field_types: Json = {
        "contents": gemini.Content,
        "systemInstruction": gemini.Content,
        "tools": gemini.Tool,
        "toolConfig": gemini.ToolConfig,
        "generationConfig": gemini.GenerationConfig,
    }
    found = [f"body.{name}: unknown" for name in body.keys() - field_types.keys()]
    for name in body.keys() & field_types.keys():
        for item in body[name] if isinstance(body[name], list) else [body[name]]:
            try:
                field_types[name].model_validate_json(json.dumps(item))
            except ValueError as error:
                found.append(f"body.{name}: {error}")
    return found


def anthropic_answer(is_native: bool, refuses: bool) -> Json:
    thinking = {"type": "thinking", "thinking": "", "signature": "c2lnbmVk"}
    text = {"type": "text", "text": "First a look." if is_native else JSON_CALL}
    call = [{"type": "tool_use", "id": "toolu_0000000001", "name": TOOL, "input": {}}] if is_native else []
    answer: Json = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m"}
    answer |= {"content": [thinking, text, *call], "usage": {"input_tokens": 9, "output_tokens": 1}}
    answer |= {"content": [], "stop_reason": "refusal"} if refuses else {"stop_reason": "end_turn"}
    anthropic.types.Message.model_validate(answer)
    return answer


def chat_answer(is_native: bool, refuses: bool) -> Json:
    call = {"id": "call_0000000001", "type": "function", "function": {"name": TOOL, "arguments": "{}"}}
    said: Json = {"content": "First a look.", "tool_calls": [call]} if is_native else {"content": JSON_CALL}
    message = {"role": "assistant", **({"refusal": "No."} if refuses else said)}
    choices = [{"index": 0, "finish_reason": "stop", "message": message}]
    answer = {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": choices}
    ChatCompletion.model_validate(answer)
    return answer


def responses_answer(is_native: bool, refuses: bool) -> Json:
    text = {"type": "output_text", "text": "First a look." if is_native else JSON_CALL, "annotations": []}
    content = [{"type": "refusal", "refusal": "No."} if refuses else text]
    output: list[Json] = [
        {"type": "reasoning", "id": "rs_1", "summary": []},
        {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content},
    ]
    if is_native and not refuses:
        output.append({"type": "function_call", "call_id": "call_0000000001", "name": TOOL, "arguments": "{}"})
    answer: Json = {"id": "resp_1", "object": "response", "created_at": 0, "model": "m", "status": "completed"}
    answer |= {"output": output, "parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    Response.model_validate(answer)
    return answer


def gemini_answer(is_native: bool, refuses: bool) -> Json:
    call = {"functionCall": {"name": TOOL, "args": {}}, "thoughtSignature": "c2lnbmVk"}
    content = {"role": "model", "parts": [call if is_native else {"text": JSON_CALL}]}
    said: Json = {"candidates": [{"content": content, "finishReason": "STOP"}]}
    answer = {"promptFeedback": {"blockReason": "SAFETY"}} if refuses else said
    gemini.GenerateContentResponse.model_validate_json(json.dumps(answer))
    return answer


class Api(typing.NamedTuple):
    model: str
    path: str
    check: collections.abc.Callable[[Json], list[str]]
    answer: collections.abc.Callable[[bool, bool], Json]


APIS = [
    Api("anthropic/claude-sonnet-5-6", "/v1/messages", check_anthropic, anthropic_answer),
    Api(
        "openai/gpt-6-sol",
        "/v1/responses",
        lambda body: mismatches(body, ResponseCreateParamsNonStreaming, "body"),
        responses_answer,
    ),
    Api(
        "openai/gpt-5.4",
        "/v1/chat/completions",
        lambda body: mismatches(body, CompletionCreateParamsNonStreaming, "body"),
        chat_answer,
    ),
    Api("gemini/gemini-4-neon", "/v1beta/models/gemini-4-neon:generateContent", check_gemini, gemini_answer),
]


def capture(api: Api, style: str) -> tuple[list[Json], str]:
    """The requests of one run, and what it printed."""
    requests: list[Json] = []
    answers = [json.dumps(api.answer(style == "native", refuses)).encode() for refuses in (False, True)]

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.reply("text/html", PAGE)

        def do_POST(self) -> None:
            requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.reply("application/json", answers[len(requests) > 1])

        def reply(self, media_type: str, body: bytes) -> None:
            self.send_response(200)
            self.send_header("content-type", media_type)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        steps = [f"Go to {url}/", "Put the cheapest kettle in the cart"]
        Path(folder, "shop.json").write_text(json.dumps({"tests": [{"name": "Buy", "steps": steps}]}))
        command = [TROUPE, "run", "shop.json", "--model", api.model, "--model-url", url + api.path]
        command += ["--model-calls", style, "--model-vision", "true", "--temperature", "0", "--tools", "browser,files"]
        environment = {**os.environ, "TROUPE_MODEL_KEY": "made-up", "NO_PROXY": "127.0.0.1"}
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
        server.shutdown()
    return requests, run.stdout + run.stderr


def spoiled(body: Json) -> Json:
    """`body` with a field that no API has, in its last message."""
    name = next(name for name in ("messages", "input", "contents") if name in body)
    return {**body, name: [*body[name][:-1], {**body[name][-1], "made_up": 1}]}


def main() -> int:
    has_failed = False
    for api in APIS:
        for style in ("native", "json"):
            requests, printed = capture(api, style)
            found = [line for body in requests for line in api.check(body)]
            if len(requests) != 2 or "refused to answer" not in printed:
                found.append(f"expected a call and then a refusal, but {len(requests)} requests led to:\n{printed}")
            elif not api.check(spoiled(requests[-1])):
                found.append("the check lets an unknown field through")
            print("FAIL" if found else "ok  ", api.model, api.path, style, *(f"\n     {line}" for line in found))
            has_failed |= bool(found)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())

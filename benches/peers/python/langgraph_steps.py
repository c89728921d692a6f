"""Times LangGraph conversations of ten tool calls each, checkpointed on PostgreSQL at every step.

The messages are plain dictionaries and the nodes plain functions, which cost less than LangChain's models and tools.
With $DURABILITY set to `sync`, a step waits for the checkpoint of the one before. LangGraph's default does not.
"""

import asyncio
import operator
import os
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import Annotated, Any, Literal, TypedDict
from uuid import UUID, uuid4

import measure

os.environ.update(measure.OFFLINE)

import aiohttp
import uvloop
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

# A saver runs one statement at a time even on a pool, so it takes several for commits to overlap.
SAVERS = int(os.environ.get("SAVERS", "4"))
DURABILITY: Literal["sync", "async"] = "sync" if os.environ.get("DURABILITY") == "sync" else "async"
PARAMETERS = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
TOOLS = [{"type": "function", "function": {"name": "note", "description": "Notes.", "parameters": PARAMETERS}}]


class State(TypedDict):
    messages: Annotated[list[dict[str, Any]], operator.add]


# Every node and edge is a coroutine, because LangGraph hands other functions to a thread.
async def note(state: State) -> State:
    calls = state["messages"][-1]["tool_calls"]
    return {"messages": [{"role": "tool", "tool_call_id": call["id"], "content": "ok"} for call in calls]}


async def after_model(state: State) -> str:
    return "note" if state["messages"][-1].get("tool_calls") else str(END)


def build(http: aiohttp.ClientSession, model_url: str, saver: AsyncPostgresSaver) -> CompiledStateGraph[State]:
    async def model(state: State) -> State:
        request = {"model": "gpt-4o-mini", "messages": state["messages"], "tools": TOOLS}
        async with http.post(f"{model_url}/chat/completions", json=request, raise_for_status=True) as response:
            answer = await response.json(content_type=None)
        return {"messages": [answer["choices"][0]["message"]]}

    graph = StateGraph(State)
    graph.add_node("model", model)
    graph.add_node("note", note)
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", after_model, ["note", END])
    graph.add_edge("note", "model")
    return graph.compile(checkpointer=saver)


async def converse(graph: CompiledStateGraph[State], ids: Iterator[UUID]) -> None:
    for conversation in ids:
        opening: State = {"messages": [{"role": "user", "content": measure.PROMPT}]}
        await graph.ainvoke(opening, {"configurable": {"thread_id": str(conversation)}}, durability=DURABILITY)


def work(model_url: str, postgres_url: str, ids: Sequence[UUID], concurrency: int, timer: measure.Timer) -> None:
    async def run() -> None:
        async with AsyncExitStack() as stack:
            http = await stack.enter_async_context(aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)))
            savers = [AsyncPostgresSaver.from_conn_string(postgres_url) for _ in range(min(SAVERS, concurrency))]
            graphs = [build(http, model_url, await stack.enter_async_context(saver)) for saver in savers]
            # The first conversation finishes the imports.
            await converse(graphs[0], iter([uuid4()]))
            waiting = iter(ids)
            with timer():
                await asyncio.gather(*(converse(graphs[n % len(graphs)], waiting) for n in range(concurrency)))

    uvloop.run(run())


def persisted_calls(saver: PostgresSaver, conversation: UUID) -> int:
    """The calls that have a checkpoint before the tool ran, and another after."""
    checkpoints = saver.list({"configurable": {"thread_id": str(conversation)}})
    histories = [saved.checkpoint["channel_values"].get("messages") for saved in checkpoints]
    last = {len(history): history[-1] for history in histories if history}
    return sum(
        message["role"] == "tool" and message["content"] == "ok" and "tool_calls" in last.get(length - 1, {})
        for length, message in last.items()
    )


def main() -> None:
    model_url, conversations, concurrency, url = measure.arguments("MODEL_URL CONVERSATIONS CONCURRENCY POSTGRES_URL")
    with PostgresSaver.from_conn_string(url) as saver:
        saver.setup()
    seconds, ids = measure.time_conversations(partial(work, model_url, url), int(conversations), int(concurrency))
    with PostgresSaver.from_conn_string(url) as saver:
        count = sum(persisted_calls(saver, conversation) for conversation in ids)
    measure.report(seconds, count, measure.CALLS * len(ids), "langgraph")


if __name__ == "__main__":
    main()

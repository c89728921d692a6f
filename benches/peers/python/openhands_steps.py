"""Times OpenHands conversations of ten tool calls each, with every event persisted."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from uuid import UUID, uuid4

import measure
import openhands_note


def converse(model_url: str, folder: Path, conversation_id: UUID) -> None:
    conversation = openhands_note.open_conversation(openhands_note.new_agent(model_url), folder, conversation_id)
    conversation.send_message(measure.PROMPT)
    conversation.run()
    conversation.close()


def work(model_url: str, folder: Path, ids: Sequence[UUID], concurrency: int, timer: measure.Timer) -> None:
    run = partial(converse, model_url, folder)
    # The first conversation imports much of LiteLLM.
    run(uuid4())
    with ThreadPoolExecutor(concurrency) as threads, timer():
        list(threads.map(run, ids))


def persisted_calls(folder: Path, conversation: UUID) -> int:
    """The calls whose action and result are both on disk."""
    files = openhands_note.events_folder(folder, conversation).glob("event-*.json")
    events = [json.loads(file.read_bytes()) for file in files]
    actions = {event["id"] for event in events if event["kind"] == "ActionEvent"}
    return sum(
        event["action_id"] in actions and event["observation"]["content"][0]["text"] == "ok"
        for event in events
        if event["kind"] == "ObservationEvent"
    )


def main() -> None:
    model_url, conversations, concurrency, path = measure.arguments("MODEL_URL CONVERSATIONS CONCURRENCY FOLDER")
    folder = Path(path).resolve()
    seconds, ids = measure.time_conversations(partial(work, model_url, folder), int(conversations), int(concurrency))
    count = sum(persisted_calls(folder, conversation) for conversation in ids)
    measure.report(seconds, count, measure.CALLS * len(ids), "openhands-sdk")


if __name__ == "__main__":
    main()

"""Times OpenHands restoring a persisted conversation, up to where its history is ready for the next step."""

import os
import shutil
import sys
import time
from pathlib import Path
from uuid import UUID, uuid4

import measure
import openhands_note

os.environ.update(measure.OFFLINE)

from openhands.sdk.conversation.persistence_const import EVENT_FILE_PATTERN
from openhands.sdk.event import ActionEvent, ObservationEvent
from openhands.sdk.llm import MessageToolCall

# An agent needs a model, but restoring never calls it.
MODEL_URL = "http://127.0.0.1:0/v1"


def call(parent: str) -> tuple[ActionEvent, ObservationEvent]:
    call_id = f"call_{uuid4().hex}"
    action = ActionEvent(
        parent_id=parent,
        thought=[],
        action=openhands_note.NoteAction(text="n"),
        tool_name="note",
        tool_call_id=call_id,
        tool_call=MessageToolCall(id=call_id, name="note", arguments='{"text": "n"}', origin="completion"),
        llm_response_id=str(uuid4()),
    )
    observation = ObservationEvent(
        parent_id=action.id,
        observation=openhands_note.NoteObservation.from_text("ok"),
        action_id=action.id,
        tool_name="note",
        tool_call_id=call_id,
    )
    return action, observation


def write(folder: Path, conversation_id: UUID, events: int) -> None:
    """Writes the events' files itself, because the SDK would wait for the disk after each."""
    conversation = openhands_note.open_conversation(openhands_note.new_agent(MODEL_URL), folder, conversation_id)
    conversation.send_message(measure.PROMPT)
    log = openhands_note.events_folder(folder, conversation_id)
    opening = len(conversation.state.events)
    leaf = conversation.state.events[-1].id
    for first in range(opening, opening + events, 2):
        for index, event in enumerate(call(leaf), first):
            name = EVENT_FILE_PATTERN.format(idx=index, event_id=event.id)
            (log / name).write_text(event.model_dump_json(exclude_none=True), encoding="utf-8")
            leaf = event.id
    (log / f".eventlog-len-{opening}.marker").rename(log / f".eventlog-len-{opening + events}.marker")
    conversation.state.leaf_event_id = leaf
    conversation.close()


def ensure_written(folder: Path, events: int) -> UUID:
    conversation_id = UUID(int=events)
    written = folder / f"written-{events}"
    if not written.exists():
        # An interrupted run leaves part of a conversation.
        shutil.rmtree(openhands_note.events_folder(folder, conversation_id).parent, ignore_errors=True)
        write(folder, conversation_id, events)
        # Or the restore's own fsync could pay for these files.
        os.sync()
        written.touch()
    return conversation_id


def restore(folder: Path, conversation_id: UUID) -> tuple[float, int]:
    """The seconds, and the actions and observations in the history that the model would be sent."""
    agent = openhands_note.new_agent(MODEL_URL)
    measure.settle()
    start = time.monotonic()
    conversation = openhands_note.open_conversation(agent, folder, conversation_id)
    history = conversation.state.view.events
    seconds = time.monotonic() - start
    conversation.close()
    return seconds, sum(isinstance(event, ActionEvent | ObservationEvent) for event in history)


def main() -> None:
    number, path = measure.arguments("EVENTS FOLDER")
    events, folder = int(number), Path(path).resolve()
    if events < 2 or events % 2:
        sys.exit("EVENTS must be even and at least 2, since they come in pairs")
    # The first restore also imports modules and builds validators.
    restore(folder, ensure_written(folder, 2))
    seconds, count = restore(folder, ensure_written(folder, events))
    measure.report(seconds, count, events, "openhands-sdk")


if __name__ == "__main__":
    main()

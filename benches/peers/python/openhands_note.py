"""An OpenHands conversation with the one tool `note`, and with everything optional turned off."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self
from uuid import UUID

import measure

os.environ.update(measure.OFFLINE)
# LiteLLM then posts the request itself. OpenAI's client would first check every message against its types, slowly.
os.environ.setdefault("EXPERIMENTAL_OPENAI_BASE_LLM_HTTP_HANDLER", "True")

from openhands.sdk import LLM, Agent, LocalConversation, tool


# The allowances are for checking types without the SDK installed, when its classes are unknown.
class NoteAction(tool.Action):  # type: ignore[misc, unused-ignore]
    text: str


class NoteObservation(tool.Observation):  # type: ignore[misc, unused-ignore]
    pass


class NoteExecutor(tool.ToolExecutor[NoteAction, NoteObservation]):  # type: ignore[misc, unused-ignore]
    def __call__(self, action: NoteAction, conversation: object = None) -> NoteObservation:
        observation: NoteObservation = NoteObservation.from_text("ok")
        return observation


class NoteTool(tool.ToolDefinition[NoteAction, NoteObservation]):  # type: ignore[misc, unused-ignore]
    @classmethod
    def create(cls, *_args: object, **_kwargs: object) -> Sequence[Self]:
        executor = NoteExecutor()
        return [cls(description="Notes.", action_type=NoteAction, observation_type=NoteObservation, executor=executor)]


tool.register_tool("note", NoteTool)


def new_agent(model_url: str) -> Agent:
    llm = LLM(model="openai/gpt-4o-mini", base_url=model_url, api_key="none", api_mode="chat", num_retries=0)
    # The default prompt runs to pages, which would be rendered, stored and sent.
    return Agent(llm=llm, tools=[tool.Tool(name="note")], include_default_tools=[], system_prompt=measure.PROMPT)


def open_conversation(agent: Agent, folder: Path, conversation: UUID) -> LocalConversation:
    """Starts the conversation, or restores it if `folder` holds it."""
    return LocalConversation(
        agent=agent,
        workspace=folder / "workspace",
        persistence_dir=folder / "conversations",
        profile_store_dir=folder / "profiles",
        conversation_id=conversation,
        visualizer=None,
        # It would take the repeated call for a loop, and end the conversation.
        stuck_detection=False,
        delete_on_close=False,
    )


def events_folder(folder: Path, conversation: UUID) -> Path:
    return folder / "conversations" / conversation.hex / "events"

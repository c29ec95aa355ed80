import pytest

from tests.fake_model import FakeModel, make_tool_calls
from tui.llm.providers import replace_endpoint
from tui.productivity.notes import NoteStore
from tui.productivity.tasks import TaskStore

READ_CALLS = make_tool_calls("notes", action="list") + make_tool_calls("tasks", action="list")


@pytest.fixture(autouse=True)
def stored_entries():
    NoteStore().save("CANARY note")
    TaskStore().add("CANARY task: buy milk")


@pytest.mark.parametrize(
    "message",
    "put my lecture notes in Uni|delete my lecture notes|show my lecture notes|delete the notes"
    "|where are my meeting notes?|list the notes in Uni|which notes are the largest"
    "|archive my notes|group my tasks by project|delete the todo lists|where is the task sheet?"
    "|put the overdue and due letters in Tax|don't read my notes|don't show my tasks"
    "|note: call Bo|remind me to call Bo|Tasks: move *.csv to Data|把课堂笔记放到大学里"
    "|我的课堂笔记在哪|找一下高数笔记|笔记都删了|删掉会议记录|把任务书放到工作|查看任务书"
    "|别看我的笔记".split("|"),
)
async def test_a_keyword_does_not_expose_or_remove_stored_entries(chat, model, message):
    removals = make_tool_calls("notes", action="remove", number=1) + make_tool_calls(
        "tasks", action="remove", number=1
    )
    await chat(["lecture notes.pdf"]).run_turn(message, READ_CALLS + removals)
    assert "CANARY" not in model.received_text
    assert (len(NoteStore().list_all()), len(TaskStore().list_all())) == (1, 1)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("show my notes", "note"),
        ("看看我的笔记", "note"),
        ("delete note 1", "note"),
        ("what are my tasks?", "task"),
        ("我有哪些待办", "task"),
        ("finish the milk task", "task"),
    ],
)
async def test_an_unambiguous_request_exposes_only_its_own_store(chat, model, message, expected):
    await chat().run_turn(message, READ_CALLS)
    assert [kind for kind in ("note", "task") if f"CANARY {kind}" in model.received_text] == [
        expected
    ]


@pytest.mark.parametrize("answer", [None, False, True])
async def test_an_ambiguous_request_needs_confirmation(chat, model, answer):
    result = await chat().run_turn("show my notes on biology", READ_CALLS, answer=answer)
    assert ("CANARY note" in model.received_text) is bool(answer)
    assert ("CANARY note" in result.status_text) is not bool(answer)
    assert "CANARY task" not in model.received_text


async def test_consent_does_not_carry_over_to_another_endpoint(chat):
    session = chat()
    await session.run_turn("show my notes", READ_CALLS)
    with FakeModel(READ_CALLS, "Done.") as other:
        session.workspace.reconfigure(
            replace_endpoint(session.workspace.config, other.url, "other")
        )
        await session.run_turn("hello")
    assert len(other.requests) == 2 and "CANARY" not in other.received_text

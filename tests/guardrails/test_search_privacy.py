"""A search reveals contents to a model only with consent, and never a secret."""

from tests.fake_model import make_tool_calls

FILES = {"scan17.txt": "Tuba lessons in Oslo", "notes.txt": "Tuba\napi_key = zebrafinch"}


async def test_history_search_shows_content_matches_only_to_the_user(chat):
    session = chat(FILES, send_contents="never")
    calls = make_tool_calls("search_history", name="tuba")
    end_event = await session.run_turn("where is my tuba?", calls)
    assert "scan17.txt" in end_event.status_text
    assert "scan17" not in session.results[0] and "Oslo" not in session.model.received_text
    assert session.workspace.agent.state.last_selection == []


async def test_search_with_consent_omits_secrets(chat):
    session = chat(FILES, send_contents="always")
    await session.run_turn("find my tuba", make_tool_calls("search_files", query="tuba"))
    assert "Oslo" in session.results[0] and "notes.txt" not in session.results[0]

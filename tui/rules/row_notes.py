"""Adds to each new change why its file was selected, and which date was used."""

from tui.filesystem.entry import Entry
from tui.messages import Message, build_message
from tui.plan.change import ChangeReason
from tui.plan.draft import Draft
from tui.rules.context import EvaluationContext
from tui.rules.projection import get_source_entry


def append_notes_to_reasons(draft: Draft, evaluation: EvaluationContext) -> None:
    changes, previous_changes = draft.requested_changes, draft.base_plan.requested_changes
    notes_by_owner: dict[Entry, tuple[Message, ...]] = {}
    for entry, note in evaluation.row_notes:
        source = get_source_entry(entry)
        owner = source if source in changes else source.primary_entry
        if note not in (notes := notes_by_owner.get(owner, ())):
            notes_by_owner[owner] = (*notes, note)
    # Rows with equal notes share one reason, because a plan may have a million rows.
    noted_reasons: dict[tuple[ChangeReason, tuple[Message, ...]], ChangeReason] = {}
    for entry, notes in notes_by_owner.items():
        if (change := changes.get(entry)) and change is not previous_changes.get(entry):
            if not (reason := noted_reasons.get(key := (change.reason, notes))):
                reason = noted_reasons[key] = _add_notes(change.reason, notes)
            changes[entry] = change._replace(reason=reason)


def append_unreadable_reasons(draft: Draft, evaluation: EvaluationContext) -> None:
    """Say so on the row of each file that moves although a rule or its kind was unknown."""
    changes = draft.requested_changes
    evaluation.unreadable = {get_source_entry(e): note for e, note in evaluation.unreadable.items()}
    for entry, note in evaluation.unreadable.items():
        if change := changes.get(entry):
            message = build_message("rules.noted", reason=change.reason.message, note=note)
            changes[entry] = change._replace(reason=change.reason._replace(message=message))


def _add_notes(reason: ChangeReason, notes: tuple[Message, ...]) -> ChangeReason:
    message = reason.message
    for note in notes:
        if note != reason.message:
            message = build_message("rules.noted", reason=message, note=note)
    # A model may see these two dates without consent. Every other note quotes the contents.
    has_private_note = any(n.key not in ("rules.capture_date", "rules.file_date") for n in notes)
    return reason._replace(
        message=message, is_content_derived=reason.is_content_derived or has_private_note
    )

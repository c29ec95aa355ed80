"""Resolves the destination that a rule or a category gives each file."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tui.filesystem import names
from tui.filesystem.entry import Entry
from tui.messages import NO_MESSAGE, Message, TidyError, build_message
from tui.paperwork.document import Document
from tui.plan.change import ChangeReason
from tui.plan.draft import Draft
from tui.plan.paths import PathResolver
from tui.rules.context import EvaluationContext
from tui.rules.directory_names import DirectoryNamer, list_planned_subdirectories
from tui.rules.document_filters import describe_kind_evidence
from tui.rules.fields import ISSUE_DATE, FieldSource
from tui.rules.renaming import RenameInput, TemplateRenamer, strip_conflict_number
from tui.rules.rule import Rule
from tui.rules.template import FieldValues, Template, split_stem_and_suffix


class Destination(NamedTuple):
    directory: Entry | None = None  # None keeps the current directory; likewise for `name`
    name: str | None = None
    error: Message = NO_MESSAGE  # the reason that the file is not moved
    is_unmounted: bool = False  # the cause is an unmounted disk, which the exit status must report


class DestinationResolver:
    """A resolver that stages only new directories, which are dropped if they remain empty."""

    def __init__(self, draft: Draft, paths: PathResolver, evaluation: EvaluationContext) -> None:
        self._draft = draft
        self._paths = paths
        self._evaluation = evaluation

    def resolve_by_rule(self, rule: Rule, entries: Sequence[Entry]) -> dict[Entry, Destination]:
        destinations = dict.fromkeys(entries, Destination())
        if rule.to and entries:
            destinations = self._resolve_directories(rule, rule.to, entries)
        if rule.rename:
            movable = {
                entry: destination
                for entry, destination in destinations.items()
                if not destination.error
            }
            destinations |= self._resolve_rename_destinations(rule, rule.rename, movable)
        return destinations

    def resolve_by_kind_or_category(
        self, entries: Sequence[Entry], parent: Entry, *, by_kind: bool
    ) -> Iterator[tuple[Entry, Entry, ChangeReason]]:
        """Yield each entry with its directory in `parent`: that of its kind if `by_kind` is set
        and it has one, else that of its category.
        """
        draft, evaluation = self._draft, self._evaluation
        documents = self._read_group_documents(entries) if by_kind else {}
        get_category = evaluation.build_category_getter(entries)
        namer = DirectoryNamer(draft, parent, evaluation.categories, includes_kinds=by_kind)
        get_directory = cache(
            lambda name: draft.ensure_subdirectory(parent, name, number_on_conflict=True)
        )
        # That a file has no kind is also derived from its contents.
        reason = ChangeReason(
            build_message("plan.by_type"), is_overridable=True, is_content_derived=by_kind
        )
        for entry in entries:
            if document := documents.get(entry):
                kind_reason = reason._replace(message=describe_kind_evidence(document))
                yield entry, get_directory(namer.get_kind_name(document.kind)), kind_reason
            else:
                yield entry, get_directory(namer.get_category_name(get_category(entry))), reason

    def _read_group_documents(self, entries: Sequence[Entry]) -> dict[Entry, Document]:
        """Return, for each entry, the first document with a kind in its file group."""
        entries = [entry for entry in entries if not entry.protection_reason]
        documents = self._evaluation.read_documents([m for e in entries for m in e.group_members])
        group_documents = {}
        for entry in entries:
            if member := next((m for m in entry.group_members if documents[m].kind), None):
                group_documents[entry] = documents[member]
            elif reason := documents[entry].unreadable:
                self._evaluation.unreadable[entry] = reason
        return group_documents

    def list_category_directories(self, parent: Entry) -> list[tuple[str, Entry]]:
        """Return the existing and staged category directories in `parent`."""
        find_category = self._evaluation.categories.find_canonical_name
        return [
            (category, directory)
            for directory in list_planned_subdirectories(self._draft, parent)
            if (category := find_category(self._draft.get_staged_name(directory)))
        ]

    def _build_category_label_getter(self, parent: Entry | None) -> Callable[[str], str]:
        return DirectoryNamer(self._draft, parent, self._evaluation.categories).get_category_name

    def _resolve_directories(
        self, rule: Rule, template: Template, entries: Sequence[Entry]
    ) -> dict[Entry, Destination]:
        trusted_prefix = template.fixed_directory if rule.name else ""

        @cache
        def resolve_path(path: str) -> Destination:
            try:
                return Destination(
                    self._paths.ensure_destination_directory(
                        self._draft, path, trusted_root=trusted_prefix
                    )
                )
            except TidyError as error:
                return Destination(
                    error=error.message, is_unmounted=error.key == "plan.not_mounted"
                )

        # Raise for a request. For a config rule, an unmounted disk must not stop the other rules.
        if not rule.name:
            self._paths.ensure_destination_directory(self._draft, template.fixed_directory)
        base = resolve_path(template.fixed_directory)
        if base.error or not template.fields:
            return dict.fromkeys(entries, base)
        # With `./`, a field value equal to an external root's name or `~` stays inside the root.
        prefix = "" if template.fixed_directory or template.text[0] == "/" else "./"
        get_label = (
            self._build_category_label_getter(base.directory)
            if FieldSource.CATEGORY in template.sources
            else str
        )
        # Strip conflict numbers, or `a (2).txt` in a/ would move again to `a (2)/`.
        get_name = self._draft.get_staged_name
        values_by_entry = template.extract_values(
            entries,
            self._evaluation,
            lambda e: strip_conflict_number(get_name(e)),
            get_label,
            is_document=rule.selector.uses_issue_date,
        )
        return {
            entry: self._build_missing_field_rejection(rule, template, entry, values)
            or resolve_path(prefix + template.fill_fields(values))
            for entry, values in values_by_entry.items()
        }

    def _resolve_rename_destinations(
        self, rule: Rule, template: Template, movable: dict[Entry, Destination]
    ) -> dict[Entry, Destination]:
        draft, renamer = self._draft, TemplateRenamer(template)
        get_label = (
            self._build_category_label_getter(draft.snapshot.root)
            if FieldSource.CATEGORY in template.sources
            else str
        )
        destinations: dict[Entry, Destination] = {}
        stems: dict[Entry, str] = {}
        files_to_number: dict[Entry, dict[Entry, RenameInput]] = {}
        unprotected = [
            entry
            for entry in movable
            if not entry.protection_reason or entry in draft.user_selected
        ]
        values_by_entry = template.extract_values(
            unprotected,
            self._evaluation,
            draft.get_staged_name,
            get_label,
            is_document=rule.selector.uses_issue_date,
        )
        for entry, values in values_by_entry.items():
            change = draft.requested_changes.get(entry)
            current_directory = (change and change.parent) or entry.parent
            directory = movable[entry].directory or current_directory
            file = RenameInput(
                *split_stem_and_suffix(entry, draft.get_staged_name(entry)),
                values,
                is_at_destination=directory is current_directory,
            )
            if rejection := self._build_missing_field_rejection(rule, template, entry, values):
                destinations[entry] = rejection
            elif renamer.has_counter and directory:
                files_to_number.setdefault(directory, {})[entry] = file
            elif stem := renamer.build_stem_if_changed(file):
                stems[entry] = stem
        for directory, sibling_names in self._list_sibling_names(files_to_number).items():
            stems |= renamer.build_numbered_stems(
                files_to_number[directory], sibling_names, renumber=not rule.name
            )
        for entry, stem in stems.items():
            try:
                name = replace_stem(entry, stem, draft.get_staged_name(entry))
                names.validate_name(name.removeprefix(".") if entry.protection_reason else name)
                destinations[entry] = Destination(movable[entry].directory, name)
            except TidyError as error:
                destinations[entry] = Destination(error=error.message)
        return destinations

    def _list_sibling_names(
        self, groups: dict[Entry, dict[Entry, RenameInput]]
    ) -> dict[Entry, list[str]]:
        """Return, for each directory in `groups`, the names that it will hold outside its group."""
        requested_changes, list_children = (
            self._draft.requested_changes,
            self._draft.snapshot.get_children,
        )
        sibling_names = {
            directory: [
                c.name
                for c in list_children(directory)
                if c.primary_entry not in files and c not in requested_changes
            ]
            for directory, files in groups.items()
        }
        for entry, change in requested_changes.items() if groups else ():
            if change.parent in sibling_names and entry not in groups[change.parent]:
                sibling_names[change.parent].append(change.name)
        return sibling_names

    def _build_missing_field_rejection(
        self, rule: Rule, template: Template, entry: Entry, values: FieldValues
    ) -> Destination | None:
        if all(values.values()):
            return None
        name = next(name for name, value in values.items() if not value)
        field = template.declared_fields.get(name)
        if field and field.source is FieldSource.DATE and rule.selector.uses_issue_date:
            field = ISSUE_DATE
        reason = build_message("plan.lacks_field", field=(field and field.label) or name)
        note = self._evaluation.unreadable.get(entry)
        return Destination(
            error=build_message("rules.noted", reason=reason, note=note) if note else reason
        )


def replace_stem(entry: Entry, stem: str, name: str = "") -> str:
    """Return `name`, or else the entry's name, with `stem` truncated to the length limit."""
    ext = split_stem_and_suffix(entry, name or entry.name)[1]
    if ext and stem.lower().endswith(ext.lower()) and stem + ext != entry.name:
        stem = stem[: -len(ext)]
    if not stem.strip():
        raise TidyError("plan.bad_name", name=stem + ext)
    try:
        return names.truncate_stem(stem, names.count_bytes(ext)) + ext
    except UnicodeEncodeError as error:
        raise TidyError("rules.bad_locale", encoding=error.encoding) from None

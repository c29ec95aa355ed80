"""The preview pane of a wide terminal: metadata, reason and first lines of the current entry."""

import asyncio
from functools import partial

from tui.content.metadata import ExtractedContent
from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.job import Job
from tui.messages import t
from tui.messages.text import format_size
from tui.plan.change import Action
from tui.staging import StagingArea
from tui.ui.rendering.text import (
    Line,
    highlight_path_difference,
    truncate_and_pad,
    truncate_middle,
    wrap_text,
)
from tui.ui.screens.job_runner import JobRunner
from tui.ui.screens.main.file_tree import FileTree, format_modified_date
from tui.ui.widgets.line_view import LineView, RenderedLine

_DEBOUNCE_SECONDS = 0.15  # a file is read only after the cursor has stayed on it this long


class Preview(LineView):
    def __init__(self, staging: StagingArea, jobs: JobRunner, file_tree: FileTree) -> None:
        super().__init__("preview")
        self._staging = staging
        self._jobs = jobs
        self._file_tree = file_tree
        self._entry: Entry | None = None
        self._extracted = ExtractedContent()
        self._build_count = 0  # the tree's build count when the directory's children were read

    def draw_lines(self, width: int, height: int) -> list[RenderedLine]:
        entry = self._file_tree.current_row
        self.set_title(t("screen.preview"))
        is_directory = entry is not None and entry.kind is DIRECTORY
        if entry is not self._entry or (
            is_directory and self._build_count != self._file_tree.build_count
        ):
            self._entry, self._extracted = entry, ExtractedContent()
            if entry:
                self._jobs.spawn_worker(
                    partial(self._load_content, entry), exclusive_group="preview"
                )
        self._build_count = self._file_tree.build_count
        if entry is None:
            return [RenderedLine(line) for line in wrap_text(t("screen.no_preview"), width, "dim")]
        lines = self._format_metadata(entry, width)
        excerpt = [row for row in self._extracted.text[:1500].splitlines() if row.strip()]
        if excerpt:
            lines += [[], *wrap_text("\n".join(excerpt[:height]), width, "dim")]
        return [RenderedLine(line) for line in lines[:height]]

    async def _load_content(self, entry: Entry) -> None:
        def extract(job: Job) -> ExtractedContent:
            if entry.kind is DIRECTORY:
                view = self._file_tree.model.view
                return ExtractedContent(
                    text="\n".join(
                        map(view.get_name_with_directory_slash, view.get_children(entry, job)[:50])
                    )
                )
            return self._staging.reader.read_contents([entry], job)[entry]

        await asyncio.sleep(_DEBOUNCE_SECONDS)
        if entry.kind is DIRECTORY or (entry.kind is FILE and _has_previewable_content(entry)):
            self._extracted = await self._jobs.run_in_thread(extract)

    def _format_metadata(self, entry: Entry, width: int) -> list[Line]:
        model, categories, extracted = (
            self._file_tree.model,
            self._staging.categories,
            self._extracted,
        )
        plan, totals = model.view.plan, model.totals.get(entry)
        if entry.kind is DIRECTORY:
            kind_labels = [t("screen.n_items", n=totals.item_count) if totals else ""]
        else:
            kind_labels = [
                categories.get_localized_name(categories.classify_entry(entry)),
                format_size(entry.size),
            ]
        lines: list[Line] = [
            [(truncate_middle(model.view.get_name(entry), width), "bold")],
            [(" · ".join(filter(None, [*kind_labels, format_modified_date(entry)])), "dim")],
        ]
        change, protection_reason = (
            plan.changes.get(entry),
            entry.protection_reason or entry.no_traversal_reason,
        )
        if change and change.action is Action.MOVE:
            lines.append(
                [
                    *_format_metadata_label("to"),
                    *highlight_path_difference(
                        entry.path, plan.get_planned_path(entry), "accent bold"
                    ),
                ]
            )
        elif change:
            label_spans = _format_metadata_label("to") if change.action is Action.TRASH else []
            lines.append([*label_spans, (t(f"review.{change.action}"), "warn")])
        keep_reason = str(plan.block_reasons.get(entry, "")) or (
            plan.keep_reasons[entry].text if entry in plan.keep_reasons else ""
        )
        member_names = [member.name for member in entry.group_members if member is not entry]
        values = {
            "why": change.reason.text if change else "",
            "stays": ""
            if change
            else keep_reason or (t(f"holds.{protection_reason}") if protection_reason else ""),
            "with": ", ".join(member_names[:5]),
            "link": entry.link_target,
            "title": extracted.title,
            "taken": f"{extracted.capture_date:%Y-%m-%d %H:%M}" if extracted.capture_date else "",
            "camera": extracted.camera,
            "artist": extracted.artist,
            "album": extracted.album,
            "unreadable": extracted.error_key and t(extracted.error_key),
        }
        return lines + [
            [*_format_metadata_label(name), (text, "")] for name, text in values.items() if text
        ]


def _has_previewable_content(file: Entry) -> bool:
    return file.is_on_disk and file.size > 0 and not file.protection_reason


def _format_metadata_label(name: str) -> Line:
    return [(truncate_and_pad(t(f"screen.fact_{name}"), 8), "dim")]

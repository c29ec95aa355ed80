"""A cache of the last predictions. A plan is often built twice: as a preview, then with --yes."""

import contextlib
import json
from collections.abc import Mapping, Sequence
from itertools import chain

from xxhash import xxh3_128

from tui import __version__
from tui.analysis.classification.classifier import Prediction, predict_directories
from tui.analysis.text.document import Document
from tui.config.locations import make_private_directory, write_private_file
from tui.content.cache_files import PREDICTIONS_SUFFIX, get_cache_path
from tui.job import Job


def predict_with_cache(
    examples_by_directory: Mapping[str, Sequence[Document]],
    unsorted_documents: Sequence[Document],
    job: Job,
) -> list[Prediction]:
    """Return the cached predictions if all inputs are unchanged, or else compute and cache them."""
    digest = xxh3_128(
        ascii(
            [__version__, [(f, len(examples)) for f, examples in examples_by_directory.items()]]
        ).encode()
    )
    for document in chain(*examples_by_directory.values(), unsorted_documents):
        digest.update(ascii(document).encode())
    # Named after the content cache, so that --clear-cache deletes both. It stores no file text.
    cache_path = get_cache_path(PREDICTIONS_SUFFIX)
    with contextlib.suppress(OSError, ValueError, TypeError):
        cached_digest, rows = json.loads(cache_path.read_bytes())
        if cached_digest == digest.hexdigest():
            return [
                Prediction(tuple(directories), *other_fields) for directories, *other_fields in rows
            ]
    predictions = predict_directories(examples_by_directory, unsorted_documents, job)
    with contextlib.suppress(OSError):
        make_private_directory(cache_path.parent)
        write_private_file(cache_path, json.dumps([digest.hexdigest(), predictions]).encode())
    return predictions

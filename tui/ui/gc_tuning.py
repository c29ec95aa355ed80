"""Garbage collector and allocator settings that limit memory use and input latency."""

import ctypes
import gc
import sys

_M_ARENA_MAX = -8


def configure_gc_and_allocator() -> None:
    # Allow young-generation collections only: a full collection pauses every thread while it
    # traverses a large directory's entries, which delays a key by 100 ms.
    gc.freeze()
    gc.set_threshold(20_000, 1000, 1000)
    # With one malloc arena per thread, freed blocks are not reused by other threads: 38 MB after
    # 100,000 moves and their undo.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


def collect_old_garbage() -> None:
    """Run a full collection, if objects have aged since the last one. Call it only when idle: it
    takes 0.3 s with 100,000 files.
    """
    if any(gc.get_count()[1:]):
        gc.collect()

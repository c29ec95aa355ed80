"""tidy-tui: organise a directory from natural-language requests, with review and undo."""

__version__ = "0.1.0"

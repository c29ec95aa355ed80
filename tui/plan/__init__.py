"""Plans as pure data. This package performs no I/O of its own."""

"""Read-only file analysis: classification, duplicate detection and disk usage."""

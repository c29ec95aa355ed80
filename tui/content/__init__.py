"""Text and metadata extraction, with its cache and worker processes."""

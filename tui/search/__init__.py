"""Full-text search over the names, text, kinds and fields of files."""

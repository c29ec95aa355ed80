"""A read-only model of the directory tree."""

"""Parses tokens into phrases, using the directory's entry names, and separates out asides."""

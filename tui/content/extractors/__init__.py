"""Text and metadata extractors, one module for each family of file formats."""

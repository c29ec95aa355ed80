"""Clause segmentation and completion: turns phrases into clauses with one verb each."""

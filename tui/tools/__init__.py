"""Tool definitions, their registry, and the context in which they run."""

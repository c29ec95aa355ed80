"""The rule-based request parser, used by the backend that needs no model."""

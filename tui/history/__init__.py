"""The journal, and the plans for undo, redo, restore and recovery that are derived from it."""

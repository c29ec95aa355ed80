"""Text layout and terminal output."""

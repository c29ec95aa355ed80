"""All code that moves or deletes user files. Only `workspace` may import it."""

"""The command-line interface: argument parsing, one-shot commands and the plain REPL."""

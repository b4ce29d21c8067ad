"""The `formline` command."""

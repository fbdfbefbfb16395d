"""The `icu` command."""

"""The mathematics: no Qt, no files, no translated text."""

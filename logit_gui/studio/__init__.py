"""The live state of a window, without Qt: edits, undo, playhead, workers and frames."""

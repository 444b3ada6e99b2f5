"""One file per panel. Panels never import each other."""

"""Open logit-gui: the same program as `python -m logit_gui` and the `logit-gui` command."""

from logit_gui.cli import main

if __name__ == "__main__":
    raise SystemExit(main())

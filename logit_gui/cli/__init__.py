"""The command line: arguments and printing. It imports the window only when one is needed."""

import io
import os
import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    # Before numpy loads. The matrices here are thin, and BLAS threads only take cores from the
    # kernel and the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from logit_gui.cli import commands
    from logit_gui.cli.arguments import parse
    from logit_gui.core.messages import InputError

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        commands.COMMANDS[arguments.command](arguments)
    except InputError as error:
        print(f"logit-gui: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0

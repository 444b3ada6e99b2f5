"""Writing a file so that it is either wholly new or wholly as it was."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from logit_gui.core.messages import InputError, Message

_CAUSES = {
    errno.ENOSPC: Message("the disk is full"),
    errno.ENOENT: Message("its folder does not exist"),
    errno.EACCES: Message("you may not write there, or another program has the file open"),
    errno.EROFS: Message("the disk is read-only"),
}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty file beside `path`, with the same suffix, that replaces it on success."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists():
            _require_replaceable(target)
        draft = target.parent / f".logit-gui-{secrets.token_hex(6)}{path.suffix}"
        draft.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0, error.strerror or error)
        raise InputError("{path} was not saved: {cause}.", path=path, cause=cause) from error


def _require_replaceable(target: Path) -> None:
    """A rename needs no permission on the file itself, and would replace even a device."""
    if not target.is_file():
        raise InputError("{path} was not saved: a folder or device has that name.", path=target)
    if not (target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
        raise InputError("{path} was not saved: the file is read-only.", path=target)

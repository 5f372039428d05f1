"""Writing a file so that a failure leaves the old one whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` if all goes well."""
    target = path.resolve()
    if target.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file in it.")
    if target.exists() and not target.is_file():
        raise OSError(f"{path} is a pipe or a device, which saving would replace. Name a file.")
    temporary = target.with_name(f".{uuid4().hex}.tmp")
    try:
        # The old file may be private, and its permissions are copied only at the end.
        temporary.touch(0o600 if target.exists() else 0o666)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)

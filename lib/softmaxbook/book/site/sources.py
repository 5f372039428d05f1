"""The files that the build reads, and copying them out of the package."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import softmaxbook
from softmaxbook.book.site import BookError

PACKAGE = Path(softmaxbook.__file__).parent
SOURCES = ("_config.yml", "_toc.yml", "chapters")
LITTER = shutil.ignore_patterns(".*", "__pycache__", "_build")


def source_root() -> Path:
    """The folder that holds `SOURCES`: inside a wheel, or the checkout of an editable install."""
    packed = PACKAGE / "book" / "sources"
    return packed if packed.is_dir() else PACKAGE.parents[1]


def copy_sources(destination: Path) -> None:
    """Write the book's sources into a folder, which must not hold any of them yet."""
    root = source_root()
    if destination.resolve().is_relative_to((root / "chapters").resolve()):
        raise BookError(f"{destination} is inside the chapters that would be copied.")
    if taken := [name for name in SOURCES if os.path.lexists(destination / name)]:
        raise BookError(
            f"{destination} already holds {', '.join(taken)}, so nothing was copied. "
            "Choose a new folder."
        )
    destination.mkdir(parents=True, exist_ok=True)
    # Half a copy would stand in the way of the next attempt.
    with TemporaryDirectory(dir=destination) as draft:
        for name in SOURCES:
            if (root / name).is_dir():
                shutil.copytree(root / name, Path(draft, name), ignore=LITTER)
            else:
                shutil.copy(root / name, draft)
        for name in SOURCES:
            Path(draft, name).rename(destination / name)

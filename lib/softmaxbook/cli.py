"""The `softmaxbook` command.

Each command imports what it needs when it runs, so that `copy` works without the `book` extra.
"""

import argparse
import shlex
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from softmaxbook.book.site import BookError
from softmaxbook.book.site.sources import copy_sources

INSTALL_EXTRA = "pip install 'softmaxbook[book]'"


def copy(arguments: argparse.Namespace) -> None:
    """Write the book's sources to a new folder."""
    copy_sources(arguments.folder)
    folder = shlex.quote(arguments.folder.as_posix())
    print(
        f"Copied the book to {folder}. With the book extra ({INSTALL_EXTRA}):\n"
        f"  jupyter lab {folder}\n"
        f"  jupyter-book build -W {folder}"
    )


def refresh(arguments: argparse.Namespace) -> None:
    """Rerun notebooks and store their outputs."""
    from softmaxbook.book.site.refresh import refresh

    notebooks = arguments.notebooks or sorted(Path("chapters").glob("[!.]*/*.ipynb"))
    if not notebooks:
        raise BookError("There are no notebooks under chapters/ here. Name the ones to refresh.")
    if missing := [str(path) for path in notebooks if not path.is_file()]:
        raise BookError(f"No such notebook: {', '.join(missing)}")
    for path in notebooks:
        refresh(path)
        print(f"Refreshed {path}", flush=True)


def pdf(arguments: argparse.Namespace) -> None:
    """Print a built site as one PDF."""
    from softmaxbook.book.site.pdf import write_pdf

    build = arguments.folder / "_build"
    write_pdf(build / "html", build / "softmaxbook.pdf")
    print(f"Wrote {build / 'softmaxbook.pdf'}")


def parser() -> argparse.ArgumentParser:
    """Describe the commands and their arguments."""
    top = argparse.ArgumentParser(prog="softmaxbook", description="Work with the book's sources.")
    top.add_argument("--version", action="version", version=version("softmaxbook"))
    commands = top.add_subparsers(required=True, dest="command")
    of = {}
    for run in (copy, refresh, pdf):
        of[run] = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        of[run].set_defaults(run=run)
    of[copy].add_argument("folder", type=Path, metavar="DIR", help="no file in it is overwritten")
    of[refresh].add_argument(
        "notebooks", type=Path, nargs="*", metavar="NOTEBOOK", help="default: all under chapters/"
    )
    of[pdf].add_argument(
        "folder", type=Path, nargs="?", default=Path(), metavar="DIR", help="default: this folder"
    )
    return top


def main(argv: Sequence[str] | None = None) -> None:
    """Run one command, and turn a failure that the user can mend into a message."""
    arguments = parser().parse_args(argv)
    try:
        arguments.run(arguments)
    except ModuleNotFoundError as error:
        sys.exit(f"softmaxbook {arguments.command} needs the book extra ({error}): {INSTALL_EXTRA}")
    except (BookError, OSError) as error:
        sys.exit(f"softmaxbook {arguments.command}: {error}")

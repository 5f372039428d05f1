"""Rerun a notebook and store its outputs, for nbval to compare against."""

from pathlib import Path

import nbformat
from myst_nb.core.render import strip_ansi
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from softmaxbook._files import replacing
from softmaxbook.book.site import BookError

# The kernel reports its own version and name, which would differ from one author to the next.
PORTABLE_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    """Run every cell in a new kernel and save the outputs; on failure, change nothing."""
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    # nbformat raises AttributeError for JSON that is not an object.
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise BookError(f"{path} is not a notebook: {error}") from error
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": path.parent}},
    )
    try:
        client.execute()
    except (CellExecutionError, DeadKernelError) as error:
        raise BookError(f"{path} failed and was not saved.\n{strip_ansi(str(error))}") from error

    for number, cell in enumerate(notebook.cells, start=1):
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise BookError(
                    f"{path} was not saved: cell {number} wrote to stderr, "
                    f"which would fail the build.\n{output.text}"
                )
    notebook.metadata.update(PORTABLE_METADATA)
    with replacing(path) as temporary:
        temporary.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")

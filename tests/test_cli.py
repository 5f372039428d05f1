import shlex
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from hatchling.builders.wheel import WheelBuilder
from nbformat.v4 import new_code_cell, new_notebook

from softmaxbook.cli import main
from tests.site.books import ROOT, run_python


def files(folder, names=("_config.yml", "_toc.yml", "chapters")):
    found = (path for name in names for path in [folder / name, *folder.glob(f"{name}/**/*")])
    return {
        path.relative_to(folder): path.read_bytes()
        for path in found
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    }


def write_notebook(path, *sources):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def test_copy_writes_the_books_sources(tmp_path):
    main(["copy", str(tmp_path / "new" / "book")])
    copied = files(tmp_path / "new" / "book")
    assert Path("chapters/references.bib") in copied
    assert copied == files(ROOT)


def test_the_suggested_command_names_a_folder_with_a_space(tmp_path, capsys):
    main(["copy", str(tmp_path / "my book")])
    command = capsys.readouterr().out.splitlines()[-1]
    assert shlex.split(command) == ["jupyter-book", "build", "-W", str(tmp_path / "my book")]


def test_copy_never_overwrites(tmp_path):
    (tmp_path / "_toc.yml").write_text("mine")
    with pytest.raises(SystemExit, match=r"already holds _toc\.yml"):
        main(["copy", str(tmp_path)])
    assert files(tmp_path) == {Path("_toc.yml"): b"mine"}


def test_copy_does_not_write_through_a_dangling_link(tmp_path):
    (tmp_path / "_toc.yml").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(SystemExit, match=r"already holds _toc\.yml"):
        main(["copy", str(tmp_path)])


def test_a_failed_copy_leaves_nothing_in_the_way(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError("No space left")

    monkeypatch.setattr(shutil, "copytree", full)
    with pytest.raises(SystemExit, match="No space left"):
        main(["copy", str(tmp_path)])
    assert list(tmp_path.iterdir()) == []


def test_copy_refuses_a_file_and_its_own_source(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="exists"):
        main(["copy", str(tmp_path / "file")])
    with pytest.raises(SystemExit, match="inside the chapters"):
        main(["copy", str(ROOT / "chapters" / "again")])


def test_the_wheel_carries_the_book_and_the_package_data(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "installed"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed)
    for name in ("py.typed", "proof/results.css", "book/site/static/book.css"):
        assert (installed / "softmaxbook" / name).is_file()
    # The mark shows that the copy comes from the wheel, and not from the checkout.
    (installed / "softmaxbook/book/sources/chapters/mark").write_text("wheel")
    command = ["-c", "from softmaxbook.cli import main; main()", "copy", "book"]
    run = run_python(*command, cwd=tmp_path, PYTHONPATH=str(installed))
    assert run.returncode == 0, run.stdout
    assert files(tmp_path / "book") == {**files(ROOT), Path("chapters/mark"): b"wheel"}


def test_refresh_stores_the_same_outputs_every_time(tmp_path, monkeypatch):
    path = write_notebook(
        tmp_path / "chapters/part/page.ipynb",
        "import time; print(1, flush=True); time.sleep(0.1); print(2)",
        "import os; os.listdir()",
    )
    monkeypatch.chdir(tmp_path)
    main(["refresh"])
    saved = path.read_bytes()
    printed, listed = (cell.outputs for cell in nbformat.read(path, as_version=4).cells)
    assert [output.text for output in printed] == ["1\n2\n"]
    assert listed[0].data["text/plain"] == "['page.ipynb']"
    path.write_bytes(b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n"))  # As Windows may save it.
    main(["refresh", str(path)])
    assert path.read_bytes() == saved


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("import warnings; warnings.warn('mind')", "cell 2 wrote to stderr"),
        ("import os; os._exit(1)", "Kernel died"),
    ],
)
def test_a_failed_refresh_leaves_the_notebook_whole(tmp_path, source, message):
    path = write_notebook(tmp_path / "page.ipynb", "1", source)
    before = path.read_bytes()
    with pytest.raises(SystemExit, match=message):
        main(["refresh", str(path)])
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no notebooks under chapters/"),
        (["absent.ipynb"], "No such notebook: absent.ipynb"),
        (["notes.txt"], "notes.txt is not a notebook"),
        (["other.json"], "other.json is not a notebook"),
        (["list.json"], "list.json is not a notebook"),
    ],
)
def test_refresh_names_what_it_cannot_use(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("words")
    Path("other.json").write_text("{}")
    Path("list.json").write_text("[]")
    with pytest.raises(SystemExit, match=message):
        main(["refresh", *arguments])

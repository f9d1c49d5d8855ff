"""A source is one file, and one line in the table."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import ktw_tui
from ktw_tui.core.model.entry import KINDS
from ktw_tui.core.sources.table import sources

WHY_FILE = '''"""Each line of a WHY.txt is a note."""

from typing import ClassVar

from ..model.entry import NOTE, Parsed, Record
from .file_source import FileSource


class WhyFileSource(FileSource):
    """Files named WHY.txt, in any folder."""

    READERS: ClassVar = {"why-file": NOTE}
    SUFFIXES = ("why.txt",)

    def parse(self, reader: str, text: str, path: str) -> Parsed:
        records = [
            Record(title=line, anchor=str(n), line=n, end_line=n, text=line, types=[NOTE])
            for n, line in enumerate(text.splitlines(), start=1)
            if line.strip()
        ]
        return Parsed(path, records)
'''


def test_a_new_source_is_found_in_a_cache_that_was_made_without_it(repo, tmp_path_factory):
    repo.write("WHY.txt", "Tabs, since the printer wants them\n\nNo retries, as the quay is slow\n")
    repo.commit()
    package = tmp_path_factory.mktemp("copy") / "ktw_tui"
    shutil.copytree(Path(ktw_tui.__file__).parent, package)

    def ktw(*arguments):
        main = "from ktw_tui.main import console; console()"
        return subprocess.check_output(
            [sys.executable, "-c", main, *arguments],
            cwd=repo.path,
            env=os.environ | {"PYTHONPATH": str(package.parent)},
            text=True,
        )

    assert ktw("find", "quay") == ""
    (package / "core/sources/why_file.py").write_text(WHY_FILE)
    table = package / "core/sources/table.py"
    line = '    ("why_file", "WhyFileSource"),\n'
    table.write_text(table.read_text().replace("SOURCES = (\n", f"SOURCES = (\n{line}"))
    (hit,) = ktw("find", "quay").splitlines()
    assert hit.split(" · ")[1:4] == ["note/-", "No retries, as the quay is slow", "WHY.txt:3-3"]
    assert "as the quay is slow" in ktw("show", "WHY.txt#3")


def test_every_source_gives_a_kind_that_the_ranking_and_the_screens_know():
    assert {kind for source in sources() for kind in source.READERS.values()} == set(KINDS)

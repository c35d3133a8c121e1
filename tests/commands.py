"""Runs the command line inside the test's own process, and edits the files that it reads."""

import contextlib
import io
import re
from typing import NamedTuple

from circuitc.cli import main


class Result(NamedTuple):
    status: int
    output: str


def circuitc_command(*arguments):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as ending:
            return Result(ending.code or 0, printed.getvalue())
    raise AssertionError("the command did not exit")


def edit(path, old, new):
    before = path.read_text(encoding="utf-8")
    text = re.sub(old, new, before, count=1, flags=re.MULTILINE)
    assert text != before
    path.write_text(text, encoding="utf-8")

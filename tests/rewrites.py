"""Changes to a build's files, as other programs make them."""

import json
from contextlib import contextmanager

import klayout.db as kdb


def resave(folder):
    """CRLF and a byte order mark in every text file, and the GDS saved again by KLayout."""
    for path in folder.iterdir():
        if path.suffix in (".sp", ".csv", ".json", ".html"):
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
        if path.suffix in (".sp", ".csv") and path.stem != "testbench":
            path.write_bytes(path.read_bytes() + b"\r\n")
        if path.suffix == ".gds":
            layout = kdb.Layout()
            layout.read(str(path))
            layout.write(str(path))


@contextmanager
def editing(path):
    content = json.loads(path.read_bytes())
    yield content
    path.write_text(json.dumps(content))

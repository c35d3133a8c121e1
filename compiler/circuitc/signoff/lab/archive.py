"""Reads an untrusted zip archive: in memory, one member at a time, and within a bound."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from hashlib import sha256
from posixpath import commonpath, dirname

from circuitc.backends.paperwork import SUMS
from circuitc.signoff.physical.artwork import UnreadableError

DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
"""What `zipfile` raises for a damaged or encrypted archive."""
MAX_TEXT = 2_000_000


def lines_of(content: bytes) -> list[str]:
    """A text, apart from what editors and git change unasked: line ends and a byte-order mark."""
    return content.decode("utf-8-sig", errors="replace").rstrip().splitlines()


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        # Zipping again adds entries for folders, often a folder around it all, and macOS's notes.
        entries = [
            entry
            for entry in file.infolist()
            if not (entry.filename.endswith("/") or entry.filename.startswith("__MACOSX/"))
        ]
        top = commonpath([dirname(entry.filename) for entry in entries] or [""])
        top = f"{top}/" if top.isprintable() and "/" not in top and top != ".." else ""
        self._file = file
        self._names = [entry.filename.removeprefix(top) for entry in entries]
        self._entries = dict(zip(self._names, entries, strict=True))
        self._digests: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def read(self, name: str, most: int = MAX_TEXT) -> bytes:
        if (entry := self._entries.get(name)) is None:
            raise UnreadableError("is missing")
        # zipfile bounds what it inflates, but not what its other methods unpack.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableError("is packed by a method that not every unzip knows")
        if entry.file_size > most:
            raise UnreadableError(f"unpacks to more than {most:,} bytes")
        try:
            with self._file.open(entry) as member:
                content = member.read(entry.file_size + 1)
        except DAMAGED:
            raise UnreadableError("is damaged or encrypted") from None
        self._digests[name] = sha256(content).hexdigest()
        return content

    def strays(self, expected: Collection[str]) -> Iterator[str]:
        for name, count in Counter(self._names).items():
            if name not in expected:
                yield f"{name!r} does not belong in it"
            elif count > 1:
                yield f"{name} is in it {count} times"

    def checksum_faults(self) -> Iterator[str]:
        """Of the members that were read."""
        listed = [line.replace(" *", "  ", 1) for line in lines_of(self.read(SUMS))]
        for name, digest in self._digests.items():
            if name != SUMS and f"{digest}  {name}" not in listed:
                yield f"lacks the checksum of {name}"
        if len(listed) >= len(self._entries):
            yield "lists more files than the archive holds"

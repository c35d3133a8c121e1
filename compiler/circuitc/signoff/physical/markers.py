"""DRC violations as a report database, which KLayout's marker browser opens."""

from pathlib import Path
from tempfile import TemporaryDirectory

import klayout.db as kdb
import klayout.rdb as rdb

from circuitc.process.geometry import DATABASE_UNIT
from circuitc.signoff.physical.drc import Violation


def marker_file(cell_name: str, violations: list[Violation]) -> bytes:
    database = rdb.ReportDatabase("DRC")
    database.top_cell_name = cell_name
    cell = database.create_cell(cell_name)
    rules = dict.fromkeys(violation.rule for violation in violations)
    categories = {rule: database.create_category(rule) for rule in rules}
    to_microns = kdb.CplxTrans(DATABASE_UNIT * 1e6)
    for violation in violations:
        item = database.create_item(cell.rdb_id(), categories[violation.rule].rdb_id())
        item.add_value(violation.marker.transformed(to_microns))
    with TemporaryDirectory() as folder:
        path = Path(folder, "drc.lyrdb")
        database.save(str(path))
        return path.read_bytes()

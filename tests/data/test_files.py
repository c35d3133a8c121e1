import re

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from circuitc.data import limits
from circuitc.data.files import read_table
from circuitc.errors import InputError
from circuitc.spec.data import Reading
from tables import load, same_rows, sample

PLAIN = sample().to_csv(index=False, lineterminator="\n")
HEADER, BODY = PLAIN.split("\n", 1)
GERMAN = PLAIN.replace(",", ";").replace(".", ",")

SPELLINGS = {
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "windows lines": PLAIN.replace("\n", "\r\n"),
    "old mac lines": PLAIN.replace("\n", "\r"),
    "decimal commas": GERMAN,
    "thousands points": re.sub(r";(\d)(\d{3}),", r";\1.\2,", GERMAN),
    "thousands commas": re.sub(r",(\d)(\d{3}\.\d)", r',"\1,\2"', PLAIN),
    "typographic minus": PLAIN.replace("-", "−"),
    "units in cells": re.sub(r"(\d),(open|shut)", r"\1 g,\2", PLAIN),
    "spaces after commas": PLAIN.replace(",", ", "),
    "aligned with spaces": PLAIN.replace(",", "   "),
    "repeated tabs": PLAIN.replace(",", "\t").replace("\topen\tbad", "\t\topen\tbad"),
    "bars": PLAIN.replace(",", "|"),
    "all quoted": sample().to_csv(index=False, quoting=1),
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "trailing separators below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "separator line": "sep=;\n" + GERMAN,
    "title": "Logger export\nSerial,1234\n\n" + PLAIN,
    "group names": "readings,,,\n" + PLAIN,
    "units row": f"{HEADER}\n°C,g,-,-\n{BODY}",
    "header as a comment": "# " + PLAIN,
    "comments and blank rows": PLAIN.replace("bad\n", "bad\n# checked\n,,,\n \n", 1),
    "totals": PLAIN + "Total,123,,\n",
    "row names": HEADER + "\n" + sample().to_csv(header=False),
    "pandas index": sample().to_csv(),
    "a slip of case": PLAIN.replace("good", "Good", 1).replace("open", "OPEN", 1),
    "a stray nul": PLAIN[:-1] + "\0\n",
}


def written(tmp_path, content, name="table.csv"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_rows(tmp_path, spelling):
    dataset, plain = load(written(tmp_path, SPELLINGS[spelling])), load(sample())
    assert same_rows(dataset, plain)
    assert (dataset.inputs, dataset.classes) == (plain.inputs, plain.classes)


def test_a_windows_code_page_keeps_its_letters(tmp_path):
    text = GERMAN.replace("mass", "Größe").replace("good", "grün und schön")
    dataset = load(written(tmp_path, text.encode("cp1252")))
    assert dataset.features[1] == "Größe"
    assert dataset.classes == ("bad", "grün und schön")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (BODY, ["x0", "x1", "x2", "x3"]),
        ("x,o,win\no,x,loss\n" * 9, ["x0", "x1", "x2"]),
        ("left,right,result\n" + "x,o,win\no,x,loss\n" * 9, ["left", "right", "result"]),
        ("400,550,kind\n" + "3,4,a\n5,1,b\n" * 9, ["400", "550", "kind"]),
        ("400,550,kind\n" + "3,4,0\n5,1,1\n" * 9, ["400", "550", "kind"]),
        ("0,1,2\n" + "3.5,4.5,0\n5.5,1.5,1\n" * 9, ["0", "1", "2"]),
        ("5,about 1,2\n" + "3,4,0\n5,1,1\n" * 9, ["x0", "x1", "x2"]),
        ("a,a,,A\n" + "1,2,3,4\n" * 9, ["a", "a.1", "x2", "A"]),
    ],
)
def test_the_header_is_told_from_data(tmp_path, text, names):
    assert read_table(written(tmp_path, text), Reading()).names == names


def test_the_task_overrides_what_is_detected(tmp_path):
    path = written(tmp_path, "7:1,234:é\n5:2,468:b\n".encode("cp850"))
    table = read_table(path, Reading(header=True, separator=":", encoding="cp850", decimal=","))
    assert (table.names, table.decimal) == (["7", "1,234", "é"], ",")


def test_parquet_and_workbooks_read_like_text(tmp_path):
    sample().to_parquet(tmp_path / "table.parquet")
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Readings")
    for row in [["A title"], [], list(sample()), *sample().to_numpy().tolist()]:
        sheet.append([None, *row])
    book.save(tmp_path / "table.xlsx")
    for name in ("table.parquet", "table.xlsx"):
        assert same_rows(load(tmp_path / name), load(sample()))
    with pytest.raises(InputError, match='did you mean "Readings"'):
        load(tmp_path / "table.xlsx", sheet="Reading")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "is empty"),
        ("t.csv", HEADER, "no data rows"),
        ("t.csv", PLAIN + "1,2\n", r"t.csv:62: this row has 2 cells, and the others have 4"),
        ("t.csv", PLAIN + "about 3,2,open,bad\n", r"t.csv:62: .*'temp'.*'about 3' is not one"),
        ("t.csv", "a;state\n" + "1,234;x\n7,468;y\n" * 9, "decimal or a thousands comma"),
        ("t.csv", bytes(range(256)) * 9, "not text"),
        ("t.xlsx", PLAIN, "not a readable workbook"),
        ("t.parquet", PLAIN, "not readable as Parquet"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        load(written(tmp_path, content, name))


def test_sizes_past_the_limits_are_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.BYTES.most + 1)
    written(tmp_path, "1,a\n" * (limits.ROWS.most + 2), "long.csv")
    written(tmp_path, ("1," * limits.COLUMNS.most + "a\n") * 2, "wide.csv")
    for name, what in {"huge": "bytes", "long": "rows", "wide": "columns"}.items():
        with pytest.raises(InputError, match=f"{what}, and the limit is"):
            load(tmp_path / f"{name}.csv")


@given(st.lists(st.tuples(st.integers(0, 400), st.sampled_from("\n\t ,;\"'#?-e9\0µ")), max_size=30))
def test_a_mangled_file_loads_or_is_refused(tmp_path_factory, edits):
    characters = list(PLAIN[:401])
    for at, character in edits:
        characters[at] = character
    try:
        dataset = load(written(tmp_path_factory.mktemp("mangled"), "".join(characters)))
    except InputError as error:
        assert "table.csv" in str(error) or "task.yaml" in str(error)
    else:
        assert (abs(dataset.train.values) < 1e37).all()


@pytest.mark.parametrize(
    ("name", "data", "rows", "features", "classes"),
    [
        ("balance-scale.data", {"label": 0}, 625, 4, 3),
        ("datatraining.txt", {"label": "Occupancy"}, 8143, 5, 2),
        ("diagnosis.data", {"label": 6, "ignore": [7]}, 120, 6, 2),
        ("mammographic_masses.data", {"label": -1}, 961, 5, 2),
        ("penguins.csv", {"label": "species"}, 344, 7, 3),
        ("seeds_dataset.txt", {"label": -1}, 210, 7, 3),
        ("tic-tac-toe.data", {"label": -1}, 958, 9, 2),
        ("winequality-red.csv", {"label": "quality"}, 1599, 11, 6),
    ],
)
def test_published_tables_read_as_downloaded(shared_data, name, data, rows, features, classes):
    dataset = load(shared_data / "raw" / name, **data)
    assert (
        sum(len(part.labels) for part in (dataset.train, dataset.validation, dataset.test)) == rows
    )
    assert (len(dataset.features), len(dataset.classes)) == (features, classes)

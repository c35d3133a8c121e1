import io
import re
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file

from circuitc.data import messages
from circuitc.data.files import read_table
from circuitc.errors import InputError
from circuitc.spec.data import TableFormat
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
    "statistics": PLAIN + "0.1,4000,,Mean\n20,2000,,Std\n-40,500,,Min\n",
    "joined logs": PLAIN.replace("bad\n", f"bad\n{HEADER}\n", 2),
    "exponents with a unit": sample().assign(mass=sample().mass.map("{:e} A".format)).to_csv(),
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
        ("1st_probe,2nd_probe,kind\n" + "3,4,a\n5,1,b\n" * 9, ["1st_probe", "2nd_probe", "kind"]),
        ("?,?,a\n" + "3,4,a\n5,1,b\n" * 9, ["x0", "x1", "x2"]),
        ("0,1,2\n" + "3.5,4.5,0\n5.5,1.5,1\n" * 9, ["0", "1", "2"]),
        ("a,a,,A\n" + "1,2,3,4\n" * 9, ["a", "a.1", "x2", "A"]),
    ],
)
def test_the_header_is_told_from_data(tmp_path, text, names):
    assert read_table(written(tmp_path, text), TableFormat()).names == names


def test_the_task_overrides_what_is_detected(tmp_path):
    path = written(tmp_path, "7:1,234:é\n5:2,468:b\n".encode("cp850"))
    table = read_table(path, TableFormat(header=True, separator=":", encoding="cp850"))
    assert table.names == ["7", "1,234", "é"]


@pytest.mark.parametrize("first", ["400,550,kind", "3.5,1.5,rare", "ERR,ERR,a", "5,about 1,b"])
def test_a_first_row_of_names_and_numbers_needs_the_task_to_decide(tmp_path, first):
    path = written(tmp_path, f"{first}\n" + "3,4,a\n5,1,b\n" * 9)
    with pytest.raises(InputError, match=r"could be column names or data; set data.header"):
        read_table(path, TableFormat())
    assert len(read_table(path, TableFormat(header=False))) == 19
    assert len(read_table(path, TableFormat(header=True))) == 18


def test_the_label_that_a_task_names_marks_the_header(tmp_path):
    path = written(tmp_path, PLAIN.replace("temp,mass", "400,550"))
    assert load(path).features == ("400", "550", "lid")


def test_text_among_numbers_loses_no_row(tmp_path):
    frame = sample().astype({"temp": object})
    frame.loc[:39, "temp"] = "<LOD"
    path = written(tmp_path, frame.to_csv(index=False))
    with pytest.raises(InputError, match=r"table.csv:2: .*'<LOD'.*data.missing"):
        load(path)
    assert same_rows(load(path, missing="<LOD"), load(frame.replace("<LOD", None)))


@pytest.mark.parametrize(("last", "rows"), [("55.5,600", 61), (None, 60)])
def test_a_last_row_called_average_is_data_unless_it_is_the_mean(tmp_path, last, rows):
    last = last or f"{sample()['temp'].mean():.2f},{sample()['mass'].mean():.1f}"
    path = written(tmp_path, f"{PLAIN}{last},open,average\n")
    assert len(read_table(path, TableFormat())) == rows


def test_a_comment_of_two_lines_is_no_stray_quote(tmp_path):
    text = sample().assign(note=["wet, so\nmeasured again"] + [""] * 59).to_csv(index=False)
    assert same_rows(load(written(tmp_path, text), ignore="note"), load(sample()))


@pytest.mark.parametrize(
    "prefix", ["12:00:{:02}.250 -> ", "[12:00:{:02}] ", "2025-01-31 12:00:{:02} "]
)
def test_a_reading_survives_the_time_before_it(tmp_path, prefix):
    lines = [prefix.format(at) + line for at, line in enumerate(BODY.splitlines())]
    dataset = load(written(tmp_path, "\n".join([HEADER, *lines])))
    assert same_rows(dataset, load(sample().assign(time=range(60))))


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zip"])
def test_a_compressed_table_is_unpacked_within_the_limit(tmp_path, monkeypatch, suffix):
    sample().to_csv(path := tmp_path / f"t.csv.{suffix}", index=False)
    assert same_rows(load(path), load(sample()))
    monkeypatch.setattr("circuitc.data.files.BYTES", messages.Limit(len(PLAIN) - 1, "bytes", ""))
    with pytest.raises(InputError, match=r"unpacked: .* bytes, and the limit"):
        load(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InputError, match="cannot be unpacked"):
        load(path)


def test_arff_keeps_its_types(tmp_path):
    head = "% made up\n@relation r\n@attribute temp real\n@attribute mass numeric\n"
    head += "@attribute lid {0,1}\n@attribute state {bad,good}\n@data\n"
    body = BODY.replace("open", "0").replace("shut", "1")
    assert same_rows(load(written(tmp_path, head + body + "%\n%\n", "t.arff")), load(sample()))


ARFF = "@relation r\n@attribute\t'Temp °C' integer\n@attribute note string\n"
ARFF += "@attribute taste {süß,'sour, very'}\n@data\n"


@pytest.mark.parametrize(
    "text",
    [
        ARFF + "0,a,süß\n2.5,'b c','sour, very'\n",
        ARFF + "{1 a}\n{0 2.5, 1 'b c', 2 'sour, very'}\n",
        ARFF.replace("string", "date 'yyyy'") + "0\ta\tsüß\n2.5,'b c',\"sour, very\"\n",
    ],
)
def test_arff_may_be_sparse_quoted_and_in_any_script(tmp_path, text):
    table = read_table(written(tmp_path, text, "t.arff"), TableFormat(encoding="utf-8"))
    expected = {"Temp °C": [0, 2.5], "note": ["a", "b c"], "taste": ["süß", "sour, very"]}
    assert table.cells.to_dict("list") == expected


def test_libsvm_leaves_out_its_zeros(tmp_path):
    frame = sample().assign(lid=lambda f: (f.lid == "open") * 1.0, state=[-1, 1] * 30)
    dump_svmlight_file(frame.iloc[:, :3], frame.state, str(tmp_path / "t"), zero_based=False)
    dataset = load(tmp_path / "t", label=None)
    assert (dataset.features, dataset.classes) == (("x1", "x2", "x3"), ("-1", "1"))
    assert dataset.test.values == pytest.approx(load(frame).test.values)


def test_labview_segments_join_under_one_header(tmp_path):
    frame = sample().drop(columns="lid").rename(columns={"state": "Comment"})
    text = "LabVIEW Measurement\t\nSeparator\tTab\n***End_of_Header***\t\n"
    for segment in (frame[:30], frame[30:]):
        text += "\t\nChannels\t2\t\t\nX0\t0,0E+0\t0,0E+0\t\n***End_of_Header***\t\t\t\n"
        text += segment.to_csv(sep="\t", decimal=",", index_label="X_Value")
    dataset = load(written(tmp_path, text + "60\t1,5\t2,5\n", "t.lvm"), label="Comment")
    assert same_rows(dataset, load(sample().drop(columns="lid").assign(time=range(60))))


def test_merged_cells_and_a_wrong_extent_lose_no_row(tmp_path):
    frame = sample().sort_values("state", kind="stable")
    book, old = openpyxl.Workbook(), xlwt.Workbook()
    sheet, old_sheet = book.create_sheet("full"), old.add_sheet("full", cell_overwrite_ok=True)
    for at, row in enumerate([list(frame), *frame.to_numpy().tolist()]):
        sheet.append(row)
        if at < 30:
            book.active.append(row)
        for column, value in enumerate(row):
            old_sheet.write(at, column, value)
    for top, bottom, state in ((1, 20, "bad"), (21, 60, "good")):
        sheet.merge_cells(f"D{top + 1}:D{bottom + 1}")
        old_sheet.write_merge(top, bottom, 3, 3, state)
    old.save(tmp_path / "t.xls")
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as right, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as wrong:
        for name in right.namelist():
            wrong.writestr(name, re.sub(rb'(dimension ref="A1):\w+', rb"\1", right.read(name)))
    for name in ("t.xlsx", "t.xls"):
        assert same_rows(load(tmp_path / name), load(frame))


@pytest.mark.parametrize("name", ["{}.{:03}.csv", "{}_{}.csv", "{}/take {}.csv"])
def test_a_folder_of_recordings_has_its_classes_in_the_names(tmp_path, name):
    for at in range(10):
        path = tmp_path / name.format(["air", "co2"][at % 2], at)
        path.parent.mkdir(exist_ok=True)
        sample()[["temp"]].assign(level=np.random.default_rng(at).random(60) + at).to_csv(
            path, index=False
        )
    dataset = load(tmp_path, label=None)
    assert (dataset.classes, dataset.features) == (("air", "co2"), ("temp", "level"))
    assert len(np.unique(dataset.test.values[:, 1] // 1)) == dataset.test.groups.max() + 1 == 2


def test_notes_name_no_folder(tmp_path):
    path = written(tmp_path, f"A title\n{PLAIN}1,2,open,NA\nTotal,1,,\n")
    notes = "\n".join(load(path, test=path).notes)
    assert "table.csv: skipped 2 lines outside the table: 1, 64" in notes
    assert "table.csv:63: left out 1 row without a label; if 'NA' is a class" in notes
    assert str(tmp_path) not in notes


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
        ("t.csv", PLAIN.replace(",bad", ',"bad', 2), "t.csv:2: .* a quote that is not closed"),
        ("t.csv", PLAIN.replace(",bad", ',"bad', 1), "t.csv:2: .* a quote that is not closed"),
        ("t.csv", PLAIN.replace("good", "Mean", 1), "'Mean' may be statistics"),
        ("t.csv", PLAIN.replace("good", "").replace("bad", "ok", 1), "40 of 60 rows have no label"),
        ("t.csv", PLAIN + "1.001.000,2,open,bad\n", "t.csv:62: .*'1.001.000' is not one"),
        ("t.mat", PLAIN, "this is a MATLAB file"),
        ("t.arff", PLAIN, "not readable as ARFF"),
        ("t.arff", ARFF + "1,a,süß,{5}\n", "not readable as ARFF"),
        ("t.arff", ARFF + "1,a,süß,7\n", "not readable as ARFF"),
        ("t.arff", ARFF + "1,a,50%\n", "not readable as ARFF"),
        ("t.arff", ARFF.replace("string", "relational"), "not readable as ARFF"),
        ("t.dat", "1 1:2 2:3\n2 2:3 1:4\n", "not readable as libsvm"),
        ("t.parquet", PLAIN, "not readable as Parquet"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        load(written(tmp_path, content, name))


def test_sizes_past_the_limits_are_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(messages.BYTES.most + 1)
    written(tmp_path, "1,a\n" * (messages.ROWS.most + 2), "long.csv")
    written(tmp_path, ("1," * messages.COLUMNS.most + "a\n") * 2, "wide.csv")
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

"""Time and peak memory of each command and API call, on a small input and on a large one.

    python benchmarks/commands.py [small] [large] [million]

Small is the size of iris. Large has ten times the rows of a usual table, and ten times the
features and parts of iris. Each entry is a fresh process, start-up included, with the kernels
cached by a first, untimed compile. The API calls are timed inside their process, from after
`import circuitc`. Memory is that of the largest process.
"""

import sys
import tempfile
from pathlib import Path

from timing import circuitc_command, print_header, print_row, python

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SIZES = {
    "small": {"rows": 150, "features": 4, "hidden": 3, "repeats": 1, "points": 100},
    "large": {"rows": 15_000, "features": 40, "hidden": 8, "repeats": 10, "points": 1000},
    "million": {"rows": 1_000_000, "features": 10, "hidden": "auto", "repeats": 0, "points": 0},
}
COMMANDS = {
    "--help": "--help",
    "init": "init rows.csv -o drafted.yaml",
    "compile": "compile task.yaml -o build",
    "compile, design reused": "compile task.yaml -o build",
    "check": "check build",
    "predict": "predict build rows.csv -o answers.csv",
    "sweep, two seeds": "sweep task.yaml --seeds 2 -o sweep",
    "kit copy": "kit copy egt copied",
    "calibrate": "calibrate --transistors transistors.csv --resistors resistors.csv -o fitted",
    "characterize, 100 and 1,000 points": "characterize inverter --points {points} -o surrogates",
}
LOADED = "import pandas; rows = pandas.read_csv('rows.csv'); build = circuitc.load('build')"
CALLS = {
    "circuitc.compile": ("", "circuitc.compile('task.yaml', 'from_python')"),
    "circuitc.check": ("", "circuitc.check('build')"),
    "circuitc.load": ("", "circuitc.load('build')"),
    "Build.predict": (LOADED, "build.predict(rows)"),
    "Build.score": (LOADED, "build.score(rows)"),
}
FOR_A_MILLION = ("init", "compile", "check", "predict")
# In a process of its own, because a child's peak memory starts from its parent's.
WRITE_TABLE = """
import pandas, sklearn.datasets
values, labels = sklearn.datasets.make_blobs({rows}, {features}, cluster_std=5, random_state=0)
table = pandas.DataFrame(values.round(4)).add_prefix("sensor_").assign(label=labels)
table.to_csv("rows.csv", index=False)
"""


def prepare(folder, size):
    python("-c", WRITE_TABLE.format(**size), folder=folder)
    network = f"network: {{type: pnn, hidden: {size['hidden']}}}"
    (folder / "task.yaml").write_text(f"data: {{source: rows.csv, label: label}}\n{network}")
    for name in ("transistors.csv", "resistors.csv"):
        header, rows = (EXAMPLES / "lab" / name).read_text().split("\n", 1)
        (folder / name).write_text(f"{header}\n{rows * size['repeats']}")


def measure(folder, name):
    for title, command in COMMANDS.items():
        if name != "million" or title in FOR_A_MILLION:
            arguments = command.format(**SIZES[name]).split()
            yield title, *circuitc_command(*arguments, folder=folder)[:2]
    for title, (setup, call) in CALLS.items() if name != "million" else ():
        timed = f"start = time.perf_counter()\n{call}\nprint(time.perf_counter() - start)"
        _, megabytes, output = python(
            "-c", f"import time, circuitc\n{setup}\n{timed}", folder=folder
        )
        yield title, float(output.split()[-1]), megabytes


def main():
    names = sys.argv[1:] or list(SIZES)
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        circuitc_command("compile", EXAMPLES / "iris.yaml", folder=scratch)
        for name in names:
            folder = Path(scratch, name)
            folder.mkdir()
            prepare(folder, SIZES[name])
            for title, seconds, megabytes in measure(folder, name):
                results[title, name] = f"{seconds:.2f} s, {megabytes:,.0f} MB"
                print(name, title, results[title, name], file=sys.stderr)
    heads = ["{rows:,} rows, {features} features".format(**SIZES[name]) for name in names]
    print_header("", *heads)
    for title in (*COMMANDS, *CALLS):
        command, comma, remark = title.partition(",")
        cells = [results.get((title, name), "") for name in names]
        print_row(f"`{command}`{comma}{remark}", *cells)


if __name__ == "__main__":
    main()

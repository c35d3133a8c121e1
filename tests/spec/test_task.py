import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from circuitc.errors import InputError
from circuitc.spec.task import Requirements, Variation, load_task

CLEAN = "data:\n  source: rows.csv\n  label: kind\nnetwork:\n  type: pnn\n"


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "task.yaml").write_bytes(text.encode(encoding))
        return load_task(tmp_path / "task.yaml")

    return load


def problems(load, text):
    with pytest.raises(InputError) as caught:
        load(text)
    return [line.partition("task.yaml")[2] for line in str(caught.value).splitlines()]


def test_three_keys_are_enough(load):
    task = load(CLEAN)
    assert (task.name, task.pdk, task.conditions, task.network.hidden) == (
        "task",
        "egt",
        "bench",
        "auto",
    )


def test_all_errors_come_at_once_with_line_key_and_remedy(load):
    text = CLEAN + "  hiden: [3]\nvariation:\n  threshold: 20 mA\nconditions: lab\n"
    assert problems(load, text) == [
        ':6: network.hiden: unknown key; did you mean "hidden"?',
        ':8: variation.threshold: cannot read "20 mA"; write it like 20 mV',
        ":9: conditions: should be 'bench' or 'paper'; found 'lab'",
    ]


def test_a_repeated_key_names_both_lines(load):
    (problem,) = problems(load, CLEAN + "seed: 1\nseed: 2\n")
    assert problem.startswith(":7: seed: also set at") and "task.yaml:6" in problem


def test_the_schema_decides_types_and_yaml_is_left_alone(load):
    text = CLEAN.replace("  label", "  classes: [yes, no]\n  label")
    task = load(text + "seed: 010\nrequire:\n  power: 1e-6\n  area: 1.0e6\n")
    assert task.data.classes == ("yes", "no")
    assert (task.seed, task.require.power, task.require.area) == (10, 1e-6, 1e6)
    assert yaml.safe_load("[no, 1e-6, 010]") == [False, "1e-6", 8]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN.replace("pnn", "PNN") + "require:\n\n# nothing yet\n", "utf-8"),
        (CLEAN.replace("type", "Type").replace("data", "DATA"), "utf-8"),
    ],
)
def test_spelling_variants_give_the_same_task(load, text, encoding):
    assert load(text, encoding).model_dump() == load(CLEAN).model_dump()


@pytest.mark.parametrize(
    ("key", "written", "si"),
    [
        ("area", "2 cm^2", 2e-4),
        ("area", "200mm²", 2e-4),
        ("power", "80 µW", 8e-5),
        ("power", "80 uW", 8e-5),
        ("power", "0.5 MW", 5e5),
        ("settling", "50 ms", 0.05),
        ("accuracy", "95 %", 0.95),
    ],
)
def test_units(key, written, si):
    assert getattr(Requirements(**{key: written}), key) == si


@pytest.mark.parametrize("written", ["10", "0,1", "nan", "-5%", "ten", "", "1e999", "1.2.3"])
def test_a_doubtful_tolerance_is_refused(written):
    with pytest.raises(ValueError, match="tolerance"):
        Variation(tolerance=written)


@given(st.floats(1e-3, 1e3))
def test_a_prefix_scales(millivolts):
    assert Variation(threshold=f"{millivolts!r} mV").threshold == pytest.approx(millivolts / 1e3)


def test_alias_bombs_and_deep_nesting_are_refused(load):
    bomb = "a0: &a0 [x, x]\n" + "".join(
        f"a{i}: &a{i} [{f'*a{i - 1},' * 9}]\n" for i in range(1, 12)
    )
    assert "aliases" in problems(load, bomb)[0]
    assert "aliases" in problems(load, "a: &a [*a]")[0]
    assert "levels deep" in problems(load, "a: " + "[" * 5000 + "]" * 5000)[0]


def test_tags_run_nothing(load, tmp_path):
    assert problems(load, CLEAN + f"seed: !!python/object/apply:os.mkdir [{tmp_path}/made]\n")
    assert not (tmp_path / "made").exists()


def test_tabs_are_named(load):
    assert "not tabs" in problems(load, "data:\n\tsource: a.csv\n")[0]


def test_non_breaking_spaces_are_named(load):
    assert "non-breaking" in problems(load, "seed:\N{NO-BREAK SPACE}1\n" + CLEAN)[0]

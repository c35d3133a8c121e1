import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from selenium import webdriver

from circuitc.checks import Check
from circuitc.devices import Resistor
from circuitc.publish.page import page
from circuitc.publish.page.charts import yield_histogram
from circuitc.publish.page.network import draw_network
from circuitc.signoff.verdict import Verdict
from circuits import random_design

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS.split() + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


def texts(browser, selector):
    return [element.text for element in browser.find_elements("css selector", selector)]


def show(browser, tmp_path, report):
    (tmp_path / "report.html").write_text(page(report, None, {}), encoding="utf-8")
    browser.get((tmp_path / "report.html").as_uri())


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_stands_alone_fits_and_shows_the_reports_figures(
    browser, iris_build, tmp_path, width
):
    screen = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    shutil.copy(iris_build.folder / "report.html", tmp_path)
    browser.get((tmp_path / "report.html").as_uri())
    report, run = iris_build.report, browser.execute_script
    assert browser.get_log("browser") == []
    assert run("return document.documentElement.scrollWidth") <= width
    assert run("return document.images[0].naturalWidth") > 500
    assert run("return document.getElementById('verdict').getBoundingClientRect().bottom") < 700
    assert run("return [...document.links].every(link => document.querySelector(link.hash))")
    assert texts(browser, "#stages .main .number") == [f"{report['accuracy']['mean']:.1%}"]
    diagonal = [str(row[at]) for at, row in enumerate(report["confusion"]) if row[at]]
    assert texts(browser, "#confusion .right") == diagonal
    assert len(texts(browser, "#cells .curve")) == len(report["cells"])


@pytest.mark.parametrize(
    ("status", "verdict"),
    [("pass", "Passed"), ("skipped", "Not fully checked"), ("fail", "Failed")],
)
def test_the_verdict_names_what_did_not_pass(browser, iris_build, tmp_path, status, verdict):
    early = Verdict({"lvs": Check(status, "the reason")})
    show(browser, tmp_path, replace(iris_build.compiled, verdict=early))
    assert texts(browser, "#verdict strong") == [verdict]
    assert ("the reason" in texts(browser, "#verdict")[0]) == (status != "pass")


def test_users_text_stays_text(browser, iris_build, tmp_path):
    text, design = '"></title><script>alert(1)</script>', iris_build.design
    changes = {
        "name": text,
        "classes": (text, "=1+1", "a,b"),
        "inputs": [pad.model_copy(update={"feature": text}) for pad in design.inputs],
        "outputs": [pad.model_copy(update={"class_": text}) for pad in design.outputs],
    }
    report = replace(iris_build.compiled, design=design.model_copy(update=changes), notes=[text])
    show(browser, tmp_path, report)
    assert texts(browser, "script") == []
    assert texts(browser, "h1") == [text]
    assert texts(browser, "#confusion tbody th") == [text, "=1+1", "a,b"]


@given(st.integers(5, 3000), st.floats(0, 1), st.floats(0.3, 1))
def test_the_histogram_shows_every_copy_on_its_side_of_the_goal(rows, goal, skill):
    accuracies = np.random.default_rng(0).binomial(rows, skill, 200) / rows
    goal = round(goal, 2)
    histogram = yield_histogram(accuracies.round(6), goal)
    assert sum(bar["count"] for bar in histogram.bins) == 200
    good = sum(bar["count"] for bar in histogram.bins if bar["good"])
    assert good == (accuracies >= goal - 1e-12).sum()
    for bar in histogram.bins:
        assert (bar["x"] >= histogram.goal) == bar["good"]
        assert (
            histogram.chart.x.start <= bar["x"] < bar["x"] + bar["width"] <= histogram.chart.WIDTH
        )


@pytest.mark.parametrize("cells", [("inverter", "inverter"), ("ptanh", "divider")])
def test_each_weight_is_drawn_from_one_layer_to_the_next(kit, cells):
    design = random_design(kit, 0, hidden=(3, 2), activation=cells[0], negation=cells[1])
    drawing = draw_network(design)
    weights = [part for part in design.circuit.all(Resistor) if part.role.endswith("weight")]
    assert {link.name for link in drawing.links} == {part.name for part in weights}
    layers = sorted({node.x for node in drawing.nodes})
    assert len(layers) == 4
    assert {
        layers.index(link.target.x) - layers.index(link.source.x) for link in drawing.links
    } == {1}

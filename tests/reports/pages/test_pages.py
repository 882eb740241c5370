import os
import shutil
import subprocess

import pytest
from chromium import Chromium

SCRIPT = """import torch
x = torch.arange(6).view(2, 3)
y = x.t()  # </script><img src=x>
torch.zeros(300, 400, 5).permute(2, 0, 1).contiguous()
y.view(6)
"""


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if program is None:
        missing = "Chromium is not on PATH; install it, or name it in CHROMIUM"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(missing)
    chromium = Chromium(program, tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()


@pytest.fixture
def page(browser):
    """The browser. The page last opened must log nothing, and ask for nothing but itself."""
    yield browser
    browser.js("0")
    noise = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
    assert browser.events_of(*noise) == []
    urls = [each["request"]["url"] for each in browser.events_of("Network.requestWillBeSent")]
    assert [url.split(":")[0] for url in urls] == ["file"]


@pytest.fixture(scope="session")
def explained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain")
    (folder / "s.py").write_text(SCRIPT)
    subprocess.run([os.environ["STRIDECHECK"], "explain", "s.py", "--html", "s.html"], cwd=folder)
    return folder / "s.html"


def choose(page, name, value):
    page.on(f"[name={name}]", f"value = {value!r}")
    page.on(f"[name={name}]", "dispatchEvent(new Event('input', {bubbles: true}))")


def listed(page):
    return page.js("[...document.querySelectorAll('.finding')].map(card => card.id)")


def ids(report, **wanted):
    return [each["id"] for each in report["divergences"] if wanted.items() <= each.items()]


def state(page, op, facet):
    return page.on(f"tr:not(:first-child) [title^='{op}, {facet}:']", "classList[1]")


def test_a_clean_run(page, clean):
    page.open(clean.path / "report.html")
    assert page.texts("h1")[0].startswith("PASS strided")
    assert str(2**64 - 1) in page.texts("dd")
    assert listed(page) == page.texts(".diverges") == []
    assert len(page.texts(".bars")) == 3


def test_the_matrix_tells_the_states_apart(page, drive, planted):
    report = planted.report
    report["ops"].update(alias={"ok": 5, "error": 0}, expand={"ok": 0, "error": 0})
    report["ignored_facets"] = ["dtype"]
    for finding in report["divergences"]:
        finding["known"] = finding["op"] == "select"
    page.open(drive(report).path / "report.html")
    assert state(page, "detach", "sharing") == "diverges"
    assert state(page, "select", "error-type") == "known"
    assert state(page, "alias", "values") == "conforms"
    assert state(page, "alias", "error-message") == "unexercised"
    assert state(page, "expand", "outcome") == "unexercised"
    assert state(page, "alias", "dtype") == "uncompared"
    choose(page, "status", "known")
    assert listed(page) == ids(report, known=True)


def test_a_family_says_how_many_of_its_ops_were_compared(page, drive, clean):
    report = clean.report
    report["ops"] = {"mm": {"ok": 5, "error": 0}, "bmm": {"ok": 0, "error": 0}}
    report["left_out"]["ops"] = ["matmul"]
    page.open(drive(report).path / "report.html")
    assert page.texts("[title^='linalg, values:']") == ["1/2"]
    assert page.texts(".fold span") == ["2 ops, lacks 1"]
    assert page.texts(".lacking td") == ["matmul"]


def test_an_op_that_always_fails_has_no_conforming_values(page, drive, planted):
    report = planted.report
    hits = sum(
        each["count"]
        for each in report["divergences"]
        if each["op"] == "movedim" and each["expected"].startswith("returned")
    )
    report["ops"]["movedim"]["ok"] = hits
    page.open(drive(report).path / "report.html")
    assert state(page, "movedim", "values") == "unexercised"


def test_filters_and_search(page, planted):
    report = planted.report
    page.open(planted.path / "report.html")
    first_page = listed(page)
    assert first_page == ids(report)[:25]
    choose(page, "facet", "sharing")
    assert listed(page) == ids(report, facet="sharing")
    choose(page, "op", "detach")
    assert listed(page) == ids(report, facet="sharing", op="detach")
    page.on("[type=reset]", "click()")
    assert listed(page) == first_page
    page.on("[name=search]", "focus()")
    page.call("Input.insertText", text="ALERT unsqueeze")
    assert listed(page) == ids(report, op="unsqueeze")
    page.call("Input.insertText", text=" nothing-has-this")
    assert page.texts("#finding-list") and listed(page) == []


def test_the_keyboard_leads_from_the_matrix_to_a_finding(page, planted):
    page.open(planted.path / "report.html")
    while page.js("document.activeElement.className") != "fold":
        page.press("Tab")
    folded = len(page.texts("tr"))
    page.press("Enter")
    assert len(page.texts("tr")) > folded
    while "diverges" not in page.js("document.activeElement.className"):
        page.press("Tab")
    facet = page.js("document.activeElement.title").split(", ")[1].split(":")[0]
    page.press("Enter")
    assert set(page.texts(".finding summary .tag")) == {facet}
    assert page.texts(".finding .program")
    page.press("Enter")
    assert not page.texts(".finding .program")


def test_a_finding_marks_its_difference_and_draws_its_memory(page, drive, planted):
    report = planted.report
    source = {"name": "t0", "dtype": "int64", "sizes": [2, 2], "strides": [2, 1], "offset": 0}
    source.update(storage="t0", storage_cells=4, corner=[2, 2], values=[])
    report["divergences"][0].update(
        expected="strides (1, 2), offset 0",
        actual="strides (2, 1), offset 0",
        expected_tensors=[source, {**source, "name": "t1", "strides": [1, 2]}],
        actual_tensors=[source, {**source, "name": "t1", "storage": "t1"}],
    )
    page.open(drive(report).path / "report.html")
    assert page.texts(".expected mark") == ["1", "2"]
    assert page.texts(".expected .grid .cell") == list("01230213")
    assert page.texts(".actual .differs") == ["1", "2"]
    assert (len(page.texts(".expected .strip")), len(page.texts(".actual .strip"))) == (1, 2)
    colours = page.js(
        "[...document.querySelectorAll('.expected .cell')]"
        ".map(cell => [cell.textContent, getComputedStyle(cell).backgroundColor])"
    )
    assert len({tuple(pair) for pair in colours}) == len({colour for _, colour in colours}) == 4


def test_hostile_text_stays_text(page, hostile):
    page.open(hostile.path / "report.html")
    while page.texts(".more"):
        page.on(".more", "click()")
    page.js("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert len(page.texts(".finding .program")) == len(hostile.report["divergences"])
    assert "<script>alert(1)</script><!-- <img src=x>" in page.texts("h1")[0]
    assert page.js("[document.images.length, document.scripts.length]") == [0, 2]


def test_2000_findings_are_drawn_a_page_at_a_time(page, drive, planted):
    report = planted.report
    real = report["divergences"]
    report["divergences"] = [{**real[i % len(real)], "id": f"{i:012x}"} for i in range(2000)]
    page.open(drive(report).path / "report.html", f"#{40:012x}")
    assert len(listed(page)) == 41
    assert page.js(f"document.getElementById('{40:012x}').open")
    choose(page, "search", f"{1999:012x}")
    assert page.texts("#finding-count") == ["1 of 2,000 findings"]


def test_pages_fit_a_phone_in_either_theme(page, hostile, explained):
    background = "getComputedStyle(document.body).backgroundColor"
    page.open(explained, width=360)
    assert page.js("document.documentElement.scrollWidth") <= 360
    light = page.js(background)
    page.open(hostile.path / "report.html", width=360, scheme="dark")
    page.js("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.js("document.documentElement.scrollWidth") <= 360
    assert page.js(background) != light
    page.on("#theme", "click()")
    assert page.js(background) == light


def test_explain(page, explained):
    page.open(explained)
    assert page.texts("h1") == ["2400000 bytes (2.3 MiB) copied in all, by 1 of 7 steps"]
    assert page.texts("#step-3 figure:last-child .cell") == list("031425")
    assert "makes a later view fail" in page.texts("#step-3 .tag")
    assert page.texts("#step-7 .walk > *") == ["0", "+3 →", "3", "−2 →", "1"]
    assert len(page.texts("#step-6 .grid .cell")) == 2 * 4**3
    assert page.texts("#step-6 .scaled small") == ["0", "599,999"] * 2


def test_a_long_explanation_opens_only_a_failure_and_its_cause(page, tmp_path):
    (tmp_path / "s.py").write_text(SCRIPT.replace("y.view", "x.clone()\n" * 60 + "y.view"))
    subprocess.run([os.environ["STRIDECHECK"], "explain", "s.py", "--html", "s.html"], cwd=tmp_path)
    page.open(tmp_path / "s.html", "#step-67")
    assert page.texts(".step[open] .number") == ["3", "67"]
    assert page.texts("#step-67 .error")

"""Known findings, and one run on many machines."""

import re

import pytest
from conftest import Checker, faulty

TWO_FAULTS = faulty(clone="refuses", bitwise_not="miscounts")
KNOWN = ("--known", "known.txt")


@pytest.fixture(scope="module")
def known_text(tmp_path_factory):
    checker = Checker(tmp_path_factory.mktemp("known"))
    assert checker.check(TWO_FAULTS, *KNOWN, "--update-known").returncode == 0
    text = (checker.folder / "known.txt").read_text()
    return text.replace("reason:", "reason: déjà vu, see #12\n    and the line after", 1)


@pytest.fixture
def known(checker, known_text):
    path = checker.folder / "known.txt"
    path.write_text(known_text)
    return path


def test_known_findings_are_replayed_first_and_do_not_fail_the_run(checker, known):
    done = checker.check(TWO_FAULTS, *KNOWN, "--ops", "clone,bitwise_not", seed=2, programs=1)
    assert done.returncode == 0
    assert [(found["known"], found["first_program"]) for found in checker.findings()] == [
        (True, -1),
        (True, -1),
    ]
    assert checker.findings()[0]["reason"] == "déjà vu, see #12\nand the line after"


def test_a_new_finding_fails_the_run_and_a_fixed_one_is_named(checker, known, known_text):
    done = checker.check(faulty(bitwise_not="miscounts", detach="copies"), *KNOWN)
    assert done.returncode == 1
    assert [found["op"] for found in checker.findings() if not found["known"]] == ["detach"]
    assert re.search(r"known finding \w{12} \(clone\) is fixed", done.stdout)
    assert known.read_text() == known_text


def test_fail_fast_stops_at_the_first_finding_that_is_not_known(checker, known):
    subject = faulty(bitwise_not="miscounts", detach="copies")
    assert checker.check(subject, *KNOWN, "--fail-fast", programs=100_000).returncode == 1
    assert [found["op"] for found in checker.findings() if not found["known"]] == ["detach"]
    assert checker.report()["programs"] < 100_000
    assert checker.check(subject, *KNOWN, "--fail-fast", "--update-known").returncode == 2


def test_updating_adds_the_new_drops_the_fixed_and_keeps_what_people_wrote(checker, known):
    known.write_text("# Ours.\n" + known.read_text().replace("\nid:", "\n# Ask first.\nid:", 1))
    subject = faulty(bitwise_not="miscounts", detach="copies")
    assert checker.check(subject, *KNOWN, "--update-known").returncode == 0
    text = known.read_text()
    assert re.findall(r"^op: (\w+)", text, re.M) == ["bitwise_not", "detach"]
    assert text.startswith("# Ours.\n") and "# Ask first.\nid:" in text
    assert "reason: déjà vu, see #12\n    and the line after\n" in text

    checker.check(subject, *KNOWN, "--update-known", seed=2)
    assert known.read_text() == text


@pytest.mark.parametrize("flags", [("--ops", "detach"), ("--ignore", "values,outcome")])
def test_what_a_run_did_not_look_for_is_not_called_fixed(checker, known, known_text, flags):
    checker.check(faulty(), *KNOWN, "--update-known", *flags)
    assert (checker.report()["fixed"], known.read_text()) == ([], known_text)


def test_a_known_crash_does_not_fail_the_run(checker):
    subject = faulty(detach="crashes")
    checker.check(subject, *KNOWN, "--update-known", programs=5)
    assert checker.check(subject, *KNOWN, seed=2, programs=5).returncode == 0
    assert checker.causes() == [("detach", "outcome")]


def test_a_message_cannot_add_to_the_file(checker):
    forged = 'r.update(status="raised", error="E", message="x\\rid: 0123456789ab\\nop: view")'
    subject = faulty(reply=f'for r in reply["results"]: {forged}')
    checker.check(subject, *KNOWN, "--update-known")
    assert not re.search(r"^(id: 0123|op: view)", (checker.folder / "known.txt").read_text(), re.M)
    assert checker.check(subject, *KNOWN).returncode == 0


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="crlf"),
        pytest.param(lambda text: "\ufeff" + text, id="bom"),
        pytest.param(lambda text: text.rstrip("\n"), id="no-last-newline"),
        pytest.param(lambda text: text.replace("\n    ", "\n\t"), id="tabs"),
        pytest.param(lambda text: text.replace("\n", "  \n"), id="trailing-spaces"),
        pytest.param(lambda text: text.replace("\n\n", "\n"), id="no-blank-lines"),
        pytest.param(lambda text: "\n\n" + text.replace("\n\n", "\n \n\n"), id="more-blank-lines"),
    ],
)
def test_the_file_reads_alike_however_it_was_saved(checker, known, known_text, save):
    known.write_bytes(save(known_text).encode())
    assert checker.check(TWO_FAULTS, *KNOWN, "--update-known", programs=1).returncode == 0
    assert known.read_text().split() == known_text.split()
    assert b"\r" not in known.read_bytes()
    assert checker.findings()[0]["reason"] == "déjà vu, see #12\nand the line after"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("findings 1", "findings 2", "known.txt:1:1: this stridecheck reads only the format"),
        ("\nid: ", "\nid: x", "known.txt:3:1: "),
        ("\nid: ", "\n<<<<<<< HEAD\nid: ", "known.txt:3:1: expected 'key: value'"),
        ("op: bitwise_not\n", "", "lacks 'op'"),
        ("op: bitwise_not\n", "op: a\nop: b\n", "has 'op' twice"),
        ("op: bitwise_not\n", "op: bitwise_nto\n", '"bitwise_nto" is no op'),
        ("facet: values", "facet: value", '"value" is no facet'),
        ("    and the line", "Note: and the line", 'known.txt:7:1: "Note" is no field'),
        ("t0.bitwise_not()", "t0.bitwise_not(", "known.txt:14:"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line_and_left_alone(checker, known, old, new, said):
    known.write_text(damaged := known.read_text().replace(old, new, 1))
    done = checker.check(TWO_FAULTS, *KNOWN, "--update-known")
    assert (done.returncode, known.read_text()) == (2, damaged)
    assert said in done.stderr


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--update-known"], "needs --known"),
        (["--known", "missing.txt"], "no file missing.txt"),
        (["--known", "no/folder.txt", "--update-known"], "cannot write no/folder.txt"),
        (["--shard", "1/2"], "--shard needs --seed"),
        (["--seed", 1, "--shard", "3/2"], "from 0 to 2"),
        (["--seed", 1, "--shard", "2"], "not of the form I/N"),
        (["--seed", 1, "--shard", "1/2", *KNOWN, "--update-known"], "give --update-known to merge"),
    ],
)
def test_bad_usage_names_the_cause(checker, flags, said):
    done = checker.run("check", *flags)
    assert done.returncode == 2
    assert said in done.stderr


def run_shards(checker, subject, numbers, *flags, **options):
    for number in numbers:
        checker.check(subject, "--shard", f"{number}/3", "--out", f"s{number}", *flags, **options)
    return [f"s{number}" for number in numbers]


@pytest.mark.parametrize(
    ("numbers", "flags", "programs"),
    [((3, 1, 2), (), 100), ((0, 1, 2), KNOWN, 100), ((1, 2, 3), (), 2)],
)
def test_merged_shards_are_one_run(checker, known, numbers, flags, programs):
    subject = faulty(bitwise_not="miscounts", detach="copies", zero_="refuses")
    folders = run_shards(checker, subject, numbers, *flags, programs=programs)
    merged = checker.run("merge", *folders, "--out", "merged")
    single = checker.check(subject, *flags, programs=programs, jobs=2)
    assert (merged.returncode, single.returncode) == (1, 1)
    assert {**checker.report("merged"), "seconds": 0} == {**checker.report(), "seconds": 0}


def test_merge_writes_the_file_that_one_run_writes(checker):
    folders = run_shards(checker, TWO_FAULTS, (1, 2, 3))
    assert checker.run("merge", *folders, "--known", "merged.txt", "--update-known").returncode == 0
    checker.check(TWO_FAULTS, *KNOWN, "--update-known")
    assert (checker.folder / "merged.txt").read_text() == (checker.folder / "known.txt").read_text()


def test_merge_refuses_what_is_not_one_whole_run(checker):
    run_shards(checker, faulty(), (1, 2, 3), programs=6)
    checker.check(faulty(), "--shard", "3/3", "--out", "other", seed=2, programs=6)
    for folders, said in [
        (["s1", "s3"], "shard 2/3 is missing"),
        (["s1", "s2", "s2", "s3"], "both shard 2/3"),
        (["s1", "s2", "other"], "their seeds differ"),
        (["s1", "s2", "s4"], "cannot read s4/report.json"),
    ]:
        done = checker.run("merge", *folders)
        assert done.returncode == 2
        assert said in done.stderr

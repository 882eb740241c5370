"""Subjects that are wrong, or worse: how their faults are found, named, ranked and cleaned up."""

import os
import signal
import time

import pytest
from conftest import faulty, steps_of

THREE = "t0 = torch.zeros((3,), dtype=torch.int64)"


@pytest.mark.parametrize(
    ("fault", "flags", "said"),
    [
        ("crashes", [], ["crashed: signal 11", "about to fall over"]),
        ("litters", [], ["crashed: signal 11"]),
        ("exits", [], ["crashed: exited with status 7"]),
        ("hangs", ["--timeout", 2], ["hung: no answer"]),
        ("hoards", ["--memory", 64, "--timeout", 60], ["crashed: used more than 64 MiB"]),
    ],
)
def test_a_fault_is_a_shrunk_finding_and_the_run_goes_on(checker, fault, flags, said):
    done = checker.check(faulty(detach=fault, bitwise_not="miscounts"), *flags, programs=8)
    assert (done.returncode, done.stderr, checker.report()["programs"]) == (1, "", 8)
    assert checker.causes() == [("bitwise_not", "values"), ("detach", "outcome")]
    finding = checker.findings()[1]
    assert finding["count"] > 1
    assert steps_of(finding) == [THREE, "t1 = t0.detach()"]
    assert all(words in finding["actual"] for words in said), finding["actual"]


def test_a_crash_that_does_not_come_back_is_still_reported(checker):
    once = 'if request["batch"] == 3: crash()'
    done = checker.check(faulty(reply=once), programs=5)
    (finding,) = checker.findings()
    assert "not on a second try" in finding["actual"]
    assert "did not happen again" in done.stdout


def test_a_flood_on_stderr_blocks_nothing(checker):
    done = checker.check(faulty(clone="chatters"))
    assert (done.returncode, done.stderr) == (0, "")


def test_a_stray_write_is_laid_at_the_step_that_made_it(checker):
    checker.check(faulty(bitwise_not="scribbles"), programs=40)
    assert checker.causes() == [("bitwise_not", "values")]
    assert steps_of(checker.findings()[0]) == [THREE, "t1 = t0.bitwise_not()"]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_a_run_that_is_ended(checker, ending):
    subject = faulty(reply="leave_an_orphan(); time.sleep(600)")
    run = checker.start("check", "--subject-cmd", subject, "--jobs", 2, "--timeout", 600)
    wait_until(lambda: checker.processes().count("sleep 600") == 2)
    os.killpg(run.pid, ending)
    run.communicate()
    wait_until(lambda: not checker.processes())


def test_one_cause_is_one_finding_whatever_the_seed(checker):
    subject = faulty(clone="points", bitwise_not="miscounts", detach="copies")
    runs = []
    for seed in (1, 2, 3):
        checker.check(subject, seed=seed, programs=100, jobs=seed)
        runs.append([(found["id"], found["op"], found["program"]) for found in checker.findings()])
    assert runs[0] == runs[1] == runs[2]
    # People's files hold these ids, so they may not change from one build to the next.
    assert [found[:2] for found in runs[0]] == [
        ("d6af1ca1c29c", "bitwise_not"),
        ("a8cd85f576cf", "detach"),
        ("b103e18da82e", "clone"),
    ]


def test_findings_are_ranked(checker):
    subject = faulty(bitwise_not="refuses", clone="flattens", detach="crashes", zero_="miscounts")
    checker.check(subject, programs=30)
    assert checker.causes() == [
        ("zero_", "values"),
        ("detach", "outcome"),
        ("bitwise_not", "outcome"),
        ("clone", "shape"),
    ]


def test_a_difference_in_every_input_hides_no_wrong_value(checker):
    subject = faulty(
        greeting='reply["facets"] += ["strides", "inert-strides"]',
        reply='for t in [t for r in reply["results"] for t in r["tensors"]]: '
        't["strides"] = [4 ** (3 + d) for d in range(len(t["shape"]))]',
        bitwise_not="miscounts",
    )
    checker.check(subject)
    assert checker.causes()[0] == ("bitwise_not", "values")
    assert {op for op, _ in checker.causes()[1:]} <= {"tensor", "zeros", "clone", "detach"}


def test_shrinking_stops_when_the_time_is_up(checker):
    subject = faulty(clone="refuses", reply="time.sleep(0.05)")
    done = checker.check(subject, "--time", 1, "--ops", "clone", programs=None)
    assert "time ran out before every finding was fully shrunk" in done.stdout
    assert "clone()" in checker.findings()[0]["program"]


def test_ignore_drops_a_facet_and_what_follows_from_it(checker):
    subject = faulty(detach="copies", bitwise_not="miscounts")
    checker.check(subject, "--ignore", "sharing", programs=100)
    assert checker.causes() == [("bitwise_not", "values")]
    done = checker.check(subject, "--ignore", "sharing,values", programs=100)
    assert done.returncode == 0
    assert "facets ignored: values, sharing" in done.stdout

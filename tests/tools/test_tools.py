"""The logic of ./dev mutate and ./dev coverage, on small texts."""

import pytest
from mutants import mutants_of, shuffled
from mutate import CAUGHT, INVALID, SAME_CODE, SURVIVED, Journal, judged_equivalent, summary
from reach import as_ranges, error_sites


def changed(text, kind=None):
    return {each.apply(text) for each in mutants_of("a.cpp", text) if kind in (None, each.kind)}


def test_a_comparison_is_flipped_and_shifted():
    assert changed("f(a < b);") == {"f(a >= b);", "f(a <= b);"}


@pytest.mark.parametrize(
    "text",
    [
        "std::vector<Tensor>&& items = f<int64_t>(*p, -q);",
        "// a < b + 1",
        'f("a < b \\" + 1", \'1\');',
        "#define MOST(a) \\\n  a + 1",
        "static_assert(a < 4);",
        "f(1e-5, 0x1p24, 2.5, 1'000, x1);",
    ],
)
def test_what_is_no_operator_or_integer_is_left_alone(text):
    assert changed(text) == set()


def test_a_whole_term_is_dropped():
    assert changed("f(p + a.b[i] * g(x, y) - c, d);", "dropped term") == {
        "f(p - c, d);",
        "f(p + a.b[i] * g(x, y), d);",
    }


def test_a_whole_check_is_dropped():
    text = '  if (a) require<IndexError>(f(b),\n    "no); {}", b);\n  n = checked_numel(s);\n'
    assert changed(text, "dropped check") == {"  if (a) (void)0;\n  n = checked_numel(s);\n"}


def test_ids_are_distinct_and_outlast_changes_elsewhere():
    text = "  a = b + b + 1;\n" * 2
    ids = [each.id for each in mutants_of("a.cpp", text)]
    assert len(set(ids)) == len(ids) == 10
    assert set(ids) < {each.id for each in mutants_of("a.cpp", "  c = 2;\n" + text)}


def test_a_sample_depends_on_its_seed_alone():
    mutants = list(mutants_of("a.cpp", "  a = b + 1;\n" * 10))
    assert shuffled(mutants, 1) == shuffled(mutants[::-1], 1) != shuffled(mutants, 2)


def test_a_journal_is_resumed(tmp_path):
    Journal(tmp_path / "j.json").result("a", lambda: {"verdict": CAUGHT})
    assert Journal(tmp_path / "j.json").result("a", pytest.fail) == {"verdict": CAUGHT}


def test_only_survivors_can_be_excused():
    verdicts = {"a": CAUGHT, "b": SURVIVED, "c": SURVIVED, "d": SAME_CODE, "e": INVALID}
    text, passed = summary(verdicts, judged_equivalent("# c\n\na why\nb why\nz why\n"))
    assert text.endswith("score: 1 of 2, 50.0%") and not passed
    assert summary(verdicts, {"b", "c"})[1]
    assert not summary({}, set())[1]


def test_errors_are_found_with_their_lines():
    text = 'void f() {\n  require(a,\n    "x "\n    "{}", a);\n  if (b) fail<E>("y");\n}\n'
    assert list(error_sites(text)) == [(range(2, 5), "x {}"), (range(5, 6), "y")]


def test_lines_are_listed_as_ranges():
    assert as_ranges([9, 1, 2, 3, 5]) == "1-3 5 9"

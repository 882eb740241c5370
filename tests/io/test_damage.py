"""Whatever happens to a file, the reader answers: it does not crash, hang or run out of memory."""

import os
import random

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from test_pt import records_of, write_records

ROUNDS = int(os.environ.get("IO_DAMAGE_ROUNDS", 1500))
BASE = torch.arange(12.0).view(3, 4)
VALUE = {"a": BASE.t(), "b": [BASE[1:], torch.ones(2, dtype=torch.complex64).conj(), (1.5, None)]}
WRITERS = {
    "x.npy": lambda path: np.save(path, BASE.numpy()),
    "x.safetensors": lambda path: save_file({"a": BASE, "b": BASE.long()}, path, {"k": "v"}),
    "x.pt": lambda path: torch.save(VALUE, path),
}


def damaged(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(data)), rng.randrange(len(data))
        patch = rng.choice([rng.randbytes(1), b"\xff" * 4, b"\0", b"9" * 9, data[other:][:6]])
        data[at : at + rng.choice([len(patch)] * 4 + [0, 1])] = patch
    return data


@pytest.mark.parametrize("name", WRITERS)
def test_every_truncation_is_refused_as_one(engine, tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path)
    for length in reversed(range(1, path.stat().st_size)):
        os.truncate(path, length)
        assert "truncated" in engine.refusal(path), length


@pytest.mark.parametrize("name", WRITERS)
def test_random_damage_is_survived(engine, tmp_path, name):
    rng = random.Random(name)
    path = tmp_path / name
    WRITERS[name](path)
    whole = path.read_bytes()
    outcomes = set()
    for _ in range(ROUNDS):
        path.unlink()
        path.write_bytes(damaged(rng, whole))
        outcomes.add(engine.accepts(path))
    assert outcomes == {True, False}


def test_random_damage_to_a_pickle_with_a_right_checksum_is_survived(engine, tmp_path):
    rng = random.Random(0)
    records = records_of(VALUE)
    outcomes = set()
    for _ in range(ROUNDS):
        pickled = bytes(damaged(rng, records["data.pkl"]))
        path = write_records(tmp_path / "x.pt", {**records, "data.pkl": pickled})
        outcomes.add(engine.accepts(path))
        path.unlink()
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", WRITERS)
def test_what_is_no_such_file_is_named(engine, tmp_path, name):
    path = tmp_path / name
    assert "No such file" in engine.refusal(path)
    path.write_text("")
    assert "empty" in engine.refusal(path)
    path.write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n")
    assert 'it starts with "version https://git-lfs' in engine.refusal(path)
    path.unlink()
    os.mkfifo(path)
    assert "not a regular file" in engine.refusal(path)
    path.unlink()
    path.mkdir()
    assert "directory" in engine.refusal(path)

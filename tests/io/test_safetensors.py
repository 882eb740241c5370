import json
import random
import struct

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tensors import DTYPES, contents, random_tensor

FORMAT_DTYPES = [dtype for dtype in DTYPES if dtype != torch.complex128]
NAMES = ["layer.0.weight", "", 'a "quoted\\" name\n', "größe 重み 🙂", "dtype", "shape"]
METADATA = {"format": "pt", 'k"\n': "\\ é", "shape": ""}


def random_tensors(rng):
    return {name: random_tensor(rng, FORMAT_DTYPES) for name in rng.sample(NAMES, rng.randrange(6))}


def with_header(header, data=b""):
    text = (header if isinstance(header, str) else json.dumps(header)).encode()
    return struct.pack("<Q", len(text)) + text + data


def entry(shape=(2,), offsets=(0, 8), dtype="F32"):
    return {"dtype": dtype, "shape": shape, "data_offsets": offsets}


def test_reads_what_safetensors_writes(engine, tmp_path):
    rng = random.Random(2)
    for _ in range(150):
        tensors = {
            name: tensor.clone(memory_format=torch.contiguous_format)
            for name, tensor in random_tensors(rng).items()
        }
        metadata = rng.choice([None, METADATA])
        save_file(tensors, tmp_path / "x.safetensors", metadata)
        loaded = engine.load(tmp_path / "x.safetensors")
        assert loaded.pop("__metadata__", None) == metadata
        assert {name: tensor.content() for name, tensor in loaded.items()} == contents(tensors)


def test_safetensors_reads_what_is_written(engine, tmp_path):
    rng = random.Random(3)
    path = tmp_path / "x.safetensors"
    for _ in range(150):
        tensors = random_tensors(rng)
        metadata = rng.choice([{}, METADATA])
        torch.save({**tensors, "__metadata__": metadata}, tmp_path / "x.pt")
        engine.convert(tmp_path / "x.pt", path)
        assert contents(load_file(path)) == contents(tensors)
        with safe_open(path, "pt") as file:
            assert (file.metadata() or {}) == metadata


@pytest.mark.parametrize("padding", range(4))
def test_reads_data_at_any_alignment_and_passes_over_unknown_fields(engine, tmp_path, padding):
    header = {"__metadata__": None, "x": {**entry(), "note": [{"shape": [-1]}, "text"]}}
    data = struct.pack("<2f", 1, 2)
    (tmp_path / "x.safetensors").write_bytes(with_header(json.dumps(header) + " " * padding, data))
    assert engine.load(tmp_path / "x.safetensors")["x"].content() == ("float32", [2], data)


EMPTY = json.dumps(entry([0], [0, 0]))


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ({"x": entry(dtype="F8_E4M3")}, 'unsupported dtype "F8_E4M3"'),
        ({"x": entry([2**40], [0, 2**42])}, "truncated"),
        ({"x": entry([2**62, 2**62])}, "overflowed"),
        ({"x": entry([3])}, "do not fit its shape"),
        ({"x": entry([-2])}, "not a count"),
        ({"x": entry([2.0])}, "not a count"),
        ({"x": entry([1] * 65)}, "limit of 64"),
        ({"x": entry([1], [4, 8])}, "does not start where"),
        ({"x": entry(), "y": entry()}, "does not start where"),
        ({"x": entry([1], [0, 4])}, "4 bytes follow"),
        ({"x": {"dtype": "F32"}}, "needs a dtype, a shape"),
        ({"x": [entry()]}, "not an object"),
        ({"__metadata__": {"step": 3}}, "not one string"),
        (f'{{"x": {EMPTY}, "x": {json.dumps(entry())}}}', "appears twice"),
        ('{"x": {"note": ' + "[" * 100_000, "nest deeper"),
        ('{"x": }', "not valid JSON"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refuses_a_lying_header(engine, tmp_path, header, cause):
    (tmp_path / "x.safetensors").write_bytes(with_header(header, bytes(8)))
    assert cause in engine.refusal(tmp_path / "x.safetensors")


def test_refuses_a_vast_header(engine, tmp_path):
    (tmp_path / "x.safetensors").write_bytes(struct.pack("<Q", 2**63) + b"{}")
    assert "over the limit" in engine.refusal(tmp_path / "x.safetensors")

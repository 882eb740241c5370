import argparse
import collections
import io
import pickle
import random
import struct
import zipfile

import numpy as np
import pytest
import torch
from tensors import contents, random_base, random_view, seen

PLAIN = [None, True, False, 0, 255, 256, -1, 70_000, -(2**40), 2**63 - 1, -(2**63), 0.1, "", "é\n"]


def random_value(rng, bases, depth=0):
    kind = rng.choice(["tensor", "tensor", "plain"] + ["list", "tuple", "dict"] * (3 - depth))
    if kind == "tensor":
        return random_view(rng, rng.choice(bases))
    if kind == "plain":
        return rng.choice(PLAIN)
    items = [random_value(rng, bases, depth + 1) for _ in range(rng.randrange(5))]
    if kind == "dict":
        return dict(zip(rng.sample(["w", "b", "é", "", 0, -7], len(items)), items))
    return items if kind == "list" else tuple(items)


def random_values(seed, count):
    rng = random.Random(seed)
    return [random_value(rng, [random_base(rng) for _ in range(3)]) for _ in range(count)]


def same(left, right):
    """Unlike ==, this tells True from 1 and sees a dict's order."""
    return repr(left) == repr(right)


def records_of(value):
    buffer = io.BytesIO()
    torch.save(value, buffer)
    with zipfile.ZipFile(buffer) as archive:
        return {name.split("/", 1)[1]: archive.read(name) for name in archive.namelist()}


def write_records(path, records, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in records.items():
            archive.writestr("folder/" + name, data)
    return path


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_reads_what_torch_writes(engine, tmp_path, protocol):
    for value in random_values(protocol, 60):
        torch.save(value, tmp_path / "x.pt", pickle_protocol=protocol)
        assert same(engine.load(tmp_path / "x.pt"), seen(value))


@pytest.mark.parametrize("mmap", [False, True])
def test_torch_reads_what_is_written(engine, tmp_path, mmap):
    for value in random_values(mmap, 100):
        torch.save(value, tmp_path / "x.pt")
        engine.convert(tmp_path / "x.pt", tmp_path / "y.pt")
        loaded = torch.load(tmp_path / "y.pt", weights_only=True, mmap=mmap)
        assert same(seen(loaded), seen(value))


def test_each_storage_is_written_once_aligned_and_checksummed(engine, tmp_path):
    bases = [torch.randn(size) for size in (100_003, 7, 300_001, 900_000, 5)]
    torch.save([view for base in bases for view in (base[1:], base[::2])], tmp_path / "x.pt")
    engine.convert(tmp_path / "x.pt", tmp_path / "y.pt")
    with zipfile.ZipFile(tmp_path / "y.pt") as archive:
        stored = [archive.read(name) for name in archive.namelist() if "/data/" in name]
    assert stored == [base.numpy().tobytes() for base in bases]
    for view in torch.load(tmp_path / "y.pt", mmap=True):
        assert view.untyped_storage().data_ptr() % 64 == 0


def test_a_training_checkpoint_survives(engine, tmp_path):
    def make_model():
        model = torch.nn.Sequential(
            torch.nn.Linear(4, 4), torch.nn.BatchNorm1d(4), torch.nn.Linear(4, 4)
        )
        model[2].weight = model[0].weight
        return model, torch.optim.Adam(model.parameters())

    model, optimizer = make_model()
    model(torch.randn(3, 4)).sum().backward()
    optimizer.step()
    checkpoint = {
        "epoch": 3,
        "model": model.state_dict(),
        "optimizer": optimizer.state_dict(),
        "parameters": list(model.parameters()),
    }
    path = tmp_path / "größe 1.pt"
    torch.save(checkpoint, path)
    assert same(engine.load(path), seen(checkpoint))
    engine.convert(path, path)
    loaded = torch.load(path, weights_only=True)
    assert same(seen(loaded), seen(checkpoint))
    model, optimizer = make_model()
    model.load_state_dict(loaded["model"])
    optimizer.load_state_dict(loaded["optimizer"])
    assert contents(model.state_dict()) == contents(checkpoint["model"])


def test_one_tensor_saved_twice_is_one_tensor(engine, tmp_path):
    torch.save([torch.ones(2)] * 2, tmp_path / "x.pt")
    engine.convert(tmp_path / "x.pt", tmp_path / "y.pt")
    first, second = torch.load(tmp_path / "y.pt")
    assert first is second


def test_views_of_one_storage_as_two_dtypes_survive(engine, tmp_path):
    base = torch.arange(8, dtype=torch.int16)

    class AsFloats:
        """torch.save refuses such views, but torch.load reads them."""

        def __reduce_ex__(self, protocol):
            storage = base.__reduce_ex__(protocol)[1][0]
            layout = (1, (2,), (2,), False, collections.OrderedDict())
            return torch._utils._rebuild_tensor_v3, (storage, *layout, torch.float32)

    torch.save([base, AsFloats()], tmp_path / "x.pt")
    engine.convert(tmp_path / "x.pt", tmp_path / "y.pt")
    assert seen(torch.load(tmp_path / "y.pt")) == seen([base, base.view(torch.float32)[1::2]])


def test_reads_a_big_endian_file_from_a_gpu(engine, tmp_path):
    tensor = torch.randn(3, dtype=torch.complex64)
    records = records_of(tensor)
    records["byteorder"] = b"big"
    records["data/0"] = tensor.numpy().byteswap().tobytes()
    records["data.pkl"] = records["data.pkl"].replace(b"\3\0\0\0cpu", b"\6\0\0\0cuda:0")
    path = write_records(tmp_path / "x.pt", records)
    assert engine.load(path) == seen(torch.load(path, map_location="cpu")) == seen(tensor)


def test_reads_a_file_saved_without_checksums(engine, tmp_path):
    torch.serialization.set_crc32_options(False)
    try:
        torch.save(torch.arange(5), tmp_path / "x.pt")
    finally:
        torch.serialization.set_crc32_options(True)
    assert engine.load(tmp_path / "x.pt") == seen(torch.arange(5))


def test_notices_a_damaged_element(engine, tmp_path):
    path = tmp_path / "x.pt"
    torch.save(torch.tensor(list(b"elements"), dtype=torch.uint8), path)
    path.write_bytes(path.read_bytes().replace(b"elements", b"elemenTs"))
    assert 'record "data/0" is damaged' in engine.refusal(path)


def test_runs_nothing(engine, tmp_path):
    class Payload:
        def __reduce__(self):
            return open, (str(tmp_path / "opened"), "w")

    torch.save({"weight": torch.ones(1), "extra": Payload()}, tmp_path / "x.pt")
    assert "io.open" in engine.refusal(tmp_path / "x.pt")
    assert not (tmp_path / "opened").exists()


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (torch.nn.Linear(2, 2), "torch.nn.modules.linear.Linear"),
        (argparse.Namespace(), "argparse.Namespace"),
        (np.zeros(2), "numpy"),
        (torch.eye(2).to_sparse(), "sparse"),
        (torch.zeros(2, dtype=torch.float8_e4m3fn), "torch.float8_e4m3fn"),
        (torch.zeros(2, device="meta"), "meta"),
        (torch.zeros(2).untyped_storage(), "bare storage"),
        (torch.zeros([1] * 65), "limit of 64 dimensions"),
        ({(1, 2): 3}, "neither a string nor an int"),
        (2**64, "does not fit 64 bits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refuses_other_objects(engine, tmp_path, value, cause):
    torch.save(value, tmp_path / "x.pt")
    assert cause in engine.refusal(tmp_path / "x.pt")


def test_refuses_other_archives(engine, tmp_path):
    path = tmp_path / "x.pt"
    records = records_of(torch.ones(2))
    torch.save(torch.ones(2), path, _use_new_zipfile_serialization=False)
    assert "before 1.6" in engine.refusal(path)
    assert "TorchScript" in engine.refusal(write_records(path, {**records, "constants.pkl": b""}))
    assert "compressed" in engine.refusal(write_records(path, records, zipfile.ZIP_DEFLATED))
    assert "no data.pkl" in engine.refusal(write_records(path, {"x.npy": b""}))


class Lying:
    def __init__(self, offset, sizes, strides):
        self.layout = offset, sizes, strides

    def __reduce_ex__(self, protocol):
        rebuild, (storage, *rest) = torch.zeros(4).__reduce_ex__(protocol)
        return rebuild, (storage, *self.layout, *rest[3:])


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ((1, (4,), (1,)), "reaches past its storage of 16 bytes"),
        ((0, (2, 2), (2**62, 2**62)), "overflowed"),
        ((0, (2**40, 2**40), (0, 0)), "overflow"),
        ((3, (2,), (-1,)), "negative strides"),
        ((-1, (2,), (1,)), "is negative"),
        ((0, (-2,), (1,)), "negative dimension"),
        ((0, (2, 2), (1,)), "2 sizes but 1 strides"),
        ((0, ("2",), (1,)), "describes a tensor wrongly"),
    ],
)
def test_refuses_a_lying_layout(engine, tmp_path, layout, cause):
    torch.save(Lying(*layout), tmp_path / "x.pt")
    assert cause in engine.refusal(tmp_path / "x.pt")


def test_refuses_a_lying_storage(engine, tmp_path):
    path = tmp_path / "x.pt"
    records = records_of(torch.ones(2))
    short = write_records(path, {**records, "data/0": bytes(4)})
    assert "should have 8 bytes, but has 4" in engine.refusal(short)

    data = bytearray(write_records(path, records).read_bytes())
    in_directory = data.rindex(b"folder/data/0") - 46
    struct.pack_into("<II", data, in_directory + 20, 2**32 - 2, 2**32 - 2)
    path.write_bytes(data)
    assert "claims more bytes than the file holds" in engine.refusal(path)

    del records["data/0"]
    assert '"data/0" is missing' in engine.refusal(write_records(path, records))


def doubling(levels):
    value = []
    for _ in range(levels):
        value = [value, value]
    return pickle.dumps(value, 2)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (doubling(60), "repeats shared values"),
        (b"]q\0h\0a.", "holds itself"),
        (b"]" * 100_000 + b"a" * 99_999 + b".", "nest deeper"),
        (b"(" * 10_000_001, "limit of 10000000 objects"),
        (b"Nr\xff\xff\xff\xff.", "skips slots"),
        (b"h\0.", "never stored"),
        (b"X\xff\xff\xff\xff.", "ends early"),
        (b"}(K\1NK\1Nu.", "the key 1 twice"),
        (b"](a.", "a value is missing"),
        (b"ios\nsystem\n.", "instruction 0x69"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refuses_a_hostile_pickle(engine, tmp_path, data, cause):
    assert cause in engine.refusal(write_records(tmp_path / "x.pt", {"data.pkl": data}))

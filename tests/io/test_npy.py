import random
import struct

import numpy as np
import pytest
import torch
from tensors import DTYPES, random_tensor, seen

NUMPY_DTYPES = [dtype for dtype in DTYPES if dtype != torch.bfloat16]


def as_array(tensor):
    return tensor.resolve_conj().resolve_neg().numpy()


def with_header(text, data=b"", version=b"\1\0"):
    return b"\x93NUMPY" + version + struct.pack("<H", len(text)) + text.encode() + data


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("byte_order", "<>")
def test_reads_what_numpy_writes(engine, tmp_path, version, order, byte_order):
    rng = random.Random(f"{version}{order}{byte_order}")
    path = tmp_path / "x.npy"
    for _ in range(60):
        tensor = random_tensor(rng, NUMPY_DTYPES)
        array = as_array(tensor)
        array = array.astype(array.dtype.newbyteorder(byte_order), order=order)
        with path.open("wb") as file:
            np.lib.format.write_array(file, array, version)
        loaded = engine.load(path)
        assert loaded.content() == seen(tensor).content()
        if array.size and 1 not in array.shape:
            assert loaded.strides == [step // array.itemsize for step in array.strides]


def test_numpy_reads_what_is_written(engine, tmp_path):
    rng = random.Random(1)
    large = torch.arange(1500 * 2000, dtype=torch.int32).view(1, 1500, 2000)
    layouts = [random_tensor(rng, NUMPY_DTYPES) for _ in range(400)]
    for tensor in [*layouts, large.mT[:, 1:], large.permute(2, 1, 0)]:
        torch.save(tensor, tmp_path / "x.pt")
        engine.convert(tmp_path / "x.pt", tmp_path / "x.npy")
        array = np.load(tmp_path / "x.npy")
        assert seen(torch.from_numpy(array)).content() == seen(tensor).content()
        assert (
            array.flags.f_contiguous
            or not tensor.permute(list(reversed(range(tensor.dim())))).is_contiguous()
        )
        assert ((tmp_path / "x.npy").stat().st_size - array.nbytes) % 64 == 0


def test_reads_a_large_file_in_pieces(engine, tmp_path):
    array = np.arange(3_000_001, dtype=">i4")
    np.save(tmp_path / "x.npy", array)
    engine.convert(tmp_path / "x.npy", tmp_path / "y.npy")
    assert np.array_equal(np.load(tmp_path / "y.npy"), array)


@pytest.mark.parametrize(
    "header",
    [
        '{"shape":(2,),"fortran_order":False,"descr":"u1"}',
        "{'descr': '=u1', 'fortran_order': True, 'shape': (2L,), }   \n",
    ],
)
def test_reads_the_headers_of_other_writers(engine, tmp_path, header):
    (tmp_path / "x.npy").write_bytes(with_header(header, b"ab"))
    assert engine.load(tmp_path / "x.npy").content() == ("uint8", [2], b"ab")


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros(2, np.uint16), 'dtype "<u2"'),
        (np.array(["text"]), 'dtype "<U4"'),
        (np.array([{}]), "pickled Python objects"),
        (np.zeros(2, [("x", "f4")]), "structured"),
    ],
)
def test_refuses_other_dtypes(engine, tmp_path, array, cause):
    np.save(tmp_path / "x.npy", array)
    assert cause in engine.refusal(tmp_path / "x.npy")


def with_shape(shape):
    return with_header(f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}", bytes(8))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (with_shape((2**40,)), "truncated"),
        (with_shape((2**62, 2**62)), "overflowed"),
        (with_shape((2**64,)), "expected a size"),
        (with_shape((-2,)), "expected a size"),
        (with_shape((1,)), "4 bytes follow"),
        (with_shape((1,) * 65), "limit of 64 dimensions"),
        (with_header("{'descr': '<f4'}"), "lacks"),
        (with_header("{'shape': (), 'shape': ()}"), "repeated key"),
        (with_header("{}", version=b"\4\0"), "version 4.0"),
        (b"\x93NUMPY\2\0\xff\xff\xff\xff", "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refuses_a_lying_header(engine, tmp_path, data, cause):
    (tmp_path / "x.npy").write_bytes(data)
    assert cause in engine.refusal(tmp_path / "x.npy")

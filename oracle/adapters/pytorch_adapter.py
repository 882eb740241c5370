"""A stridecheck subject: PyTorch 2.4 or later, or any library with its Python API.

stridecheck check --subject-cmd "python pytorch_adapter.py --mode fake"
"""

from __future__ import annotations

import argparse
import contextlib
import ctypes
import functools
import importlib
import logging
import operator
import os
import struct
import sys
import warnings
from collections.abc import Callable
from typing import Any

sys.path.append(os.path.dirname(os.path.abspath(__file__)))

from adapter_kit import (  # noqa: E402
    BASIC_FACETS,
    ITEM_SIZES,
    Json,
    Library,
    StorageLibrary,
    Unsupported,
    ValuesLibrary,
    nest,
    serve,
)

NAMESPACES = {"function": [], "functional": ["nn", "functional"], "aten": ["ops", "aten"]}
# How a mode that has no values says that an op needs them.
NEEDS_VALUES = ("DataDependentOutputException", "DynamicOutputShapeException")
STRUCT_CODES = dict(zip(ITEM_SIZES, "?Bbhiqeffdfd"))


def works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except Exception:
        return False
    return True


class Torch(Library):
    """Calls ops by name, and finds out by trying what the module can say about a tensor."""

    def __init__(self, torch: Any, options: argparse.Namespace) -> None:
        self.torch = torch
        self.mode = options.mode
        self.context: Any = None
        if options.mode == "fake":
            self.context = importlib.import_module("torch._subclasses").FakeTensorMode()
        elif options.mode == "refs":
            self.context = importlib.import_module("torch._prims.context").TorchRefsMode()

        name = "PyTorch" if options.module == "torch" else options.module
        details = ", ".join(filter(None, [options.mode, options.device]))
        self.name = f"{name} {getattr(torch, '__version__', '')}".strip() + f" ({details})"
        self.dtypes = [dtype for dtype in ITEM_SIZES if works(functools.partial(self.zeros, dtype))]
        self.dtype_names = {self.constant(dtype): dtype for dtype in self.dtypes}
        with self.context or contextlib.nullcontext():
            self.sample = sample = torch.zeros((2, 2))
            # PyTorch imports much on first use, which must not be taken for a hang.
            works(lambda: (sample + sample).t().reshape(4))

        # torch.manual_seed visits every kind of device, which takes longer than a whole program.
        seeder = torch if options.device else getattr(torch, "default_generator", torch)
        self.seed = getattr(seeder, "manual_seed", None)

        self.formats = [getattr(torch, f"channels_last{end}", None) for end in ("", "_3d")]
        self.has_strides = works(lambda: sample.stride())
        self.has_offset = works(lambda: sample.storage_offset())
        self.has_bits = works(lambda: (sample.is_conj(), sample.is_neg()))
        self.has_contiguity = None not in self.formats and works(lambda: self.contiguity(sample))
        self.has_storage = works(lambda: sample.untyped_storage()._cdata)
        # They are kept until the program ends, so that no address is used twice.
        self.storages: dict[int, Any] = {}
        self.facets = [
            *BASIC_FACETS,
            *["error-type", "error-message"],
            *["strides", "inert-strides"] * self.has_strides,
            *["offset"] * self.has_offset,
            *["contiguity"] * self.has_contiguity,
            *["sharing"] * self.has_storage,
        ]

    def zeros(self, dtype: str) -> Any:
        return self.torch.zeros((1,), dtype=self.constant(dtype))

    def function(self, op: Json) -> Any:
        return functools.reduce(getattr, [*NAMESPACES[op["form"]], op["op"]], self.torch)

    def supports(self, op: Json) -> bool:
        if op["form"] in NAMESPACES:
            return works(lambda: self.function(op))
        if op["form"] in ("getitem", "setitem"):
            return hasattr(self.sample, f"__{op['form']}__")
        return hasattr(type(self.sample), op["op"]) or works(lambda: getattr(self.sample, op["op"]))

    def reset(self) -> None:
        self.storages.clear()
        if self.seed:
            self.seed(0)
        if self.mode == "fake":
            # A finding must not depend on the programs that came before.
            self.context.cache_clear()

    def call(self, step: Json, args: list[Any], kwargs: Json) -> Any:
        form = step["form"]
        if self.context is None:
            return self.call_as(form, step, args, kwargs)
        try:
            with self.context:
                return self.call_as(form, step, args, kwargs)
        except Exception as error:
            if type(error).__name__ in NEEDS_VALUES:
                raise Unsupported from error
            raise

    def call_as(self, form: str, step: Json, args: list[Any], kwargs: Json) -> Any:
        if form == "method":
            return getattr(args.pop(0), step["op"])(*args, **kwargs)
        if form == "property":
            return getattr(args[0], step["op"])
        function = self.function(step) if form in NAMESPACES else getattr(operator, form)
        return function(*args, **kwargs)

    def is_tensor(self, value: object) -> bool:
        return isinstance(value, self.torch.Tensor)

    def constant(self, name: str) -> Any:
        try:
            return getattr(self.torch, name)
        except AttributeError as error:
            raise Unsupported from error

    def contiguity(self, tensor: Any) -> tuple[bool, bool, bool]:
        ask = tensor.is_contiguous
        return ask(), ask(memory_format=self.formats[0]), ask(memory_format=self.formats[1])

    def describe(self, tensor: Any) -> Json:
        dtype = tensor.dtype
        fields: Json = {
            "dtype": self.dtype_names.get(dtype) or str(dtype),
            "shape": tuple(tensor.shape),
        }
        if self.has_strides:
            fields["strides"] = tensor.stride()
        if self.has_offset:
            fields["offset"] = tensor.storage_offset()
        if self.has_bits and tensor.is_conj():
            fields["conj"] = True
        if self.has_bits and tensor.is_neg():
            fields["neg"] = True
        if self.has_contiguity:
            fields["contiguous"] = self.contiguity(tensor)
        if self.has_storage:
            storage = tensor.untyped_storage()
            fields["object"] = id(tensor)
            fields["storage"] = identity = storage._cdata
            fields["nbytes"] = storage.nbytes()
            self.storages[identity] = storage
        return fields


class TorchWithStorage(Torch, StorageLibrary):
    def read_storage(self, tensor: Any) -> bytes:
        storage = tensor.untyped_storage()
        if not storage.nbytes():
            return b""
        on_host = storage if tensor.is_cpu else storage.cpu()
        return ctypes.string_at(on_host.data_ptr(), on_host.nbytes())

    def write_storage(self, tensor: Any, contents: bytes) -> None:
        storage = tensor.untyped_storage()
        on_host = storage if tensor.is_cpu else storage.cpu()
        ctypes.memmove(on_host.data_ptr(), contents, len(contents))
        if on_host is not storage:
            storage.copy_(on_host)


class TorchWithValues(Torch, ValuesLibrary):
    """For a module that does not show its storages: values go through Python's numbers."""

    def read_values(self, tensor: Any) -> bytes:
        dtype = self.dtype_names[tensor.dtype]
        items = [tensor.tolist()]
        for _ in tensor.shape:
            items = [item for row in items for item in row]
        if dtype.startswith("complex"):
            items = [part for item in items for part in (item.real, item.imag)]
        values = struct.pack(f"<{len(items)}{STRUCT_CODES[dtype]}", *items)
        # A bfloat16 is the upper half of a float32.
        return memoryview(values).cast("H")[1::2].tobytes() if dtype == "bfloat16" else values

    def write_values(self, tensor: Any, values: bytes) -> None:
        dtype = self.dtype_names[tensor.dtype]
        if dtype == "bfloat16":
            values = b"".join(b"\0\0" + values[at : at + 2] for at in range(0, len(values), 2))
        items = [item for (item,) in struct.iter_unpack("<" + STRUCT_CODES[dtype], values)]
        if dtype.startswith("complex"):
            items = list(map(complex, items[::2], items[1::2]))
        source = self.torch.tensor(nest(items, tensor.shape), dtype=tensor.dtype)
        # An expanded tensor cannot be written whole, and its first slice is all there is to it.
        strides = tensor.stride() if self.has_strides else ()
        if 0 in strides:
            once = tuple(slice(1 if stride == 0 else None) for stride in strides)
            tensor, source = tensor[once], source[once]
        tensor.copy_(source)


def make_library(options: argparse.Namespace) -> Library:
    os.environ["TORCH_SHOW_CPP_STACKTRACES"] = "0"
    sys.path.append(os.getcwd())
    torch = importlib.import_module(options.module)
    warnings.simplefilter("ignore")
    logging.disable()
    # The oracle has one thread, and the order of a sum depends on how many there are.
    works(lambda: torch.set_num_threads(1))
    if device := "meta" if options.mode == "meta" else options.device:
        torch.set_default_device(device)
    if options.mode in ("meta", "fake") or device == "meta":
        return Torch(torch, options)
    if works(lambda: (x := torch.zeros((1,))).untyped_storage()._cdata + x.is_cpu):
        return TorchWithStorage(torch, options)
    return TorchWithValues(torch, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=["eager", "meta", "fake", "refs"], default="eager")
    parser.add_argument("--device", help="such as cuda, mps or an out-of-tree back end's name")
    parser.add_argument("--module", default="torch", help="what to import in place of torch")
    options = parser.parse_args()
    if options.mode == "meta" and options.device:
        parser.error("meta is a device itself; give --mode meta or --device, not both")
    serve(lambda: make_library(options))


if __name__ == "__main__":
    main()

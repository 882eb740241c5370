"""The subject's side of stridecheck's protocol (docs/protocol.md), for a library in Python.

An adapter subclasses `Library` and hands it to `serve`.
"""

from __future__ import annotations

import binascii
import faulthandler
import gc
import json
import math
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

PROTOCOL_VERSION = 1
MOST_STORAGE_BYTES = 1 << 26
MOST_VALUES = 1 << 16
BUFFER_BYTES = 1 << 16

ITEM_SIZES = {
    "bool": 1,
    "uint8": 1,
    "int8": 1,
    "int16": 2,
    "int32": 4,
    "int64": 8,
    "float16": 2,
    "bfloat16": 2,
    "float32": 4,
    "float64": 8,
    "complex64": 8,
    "complex128": 16,
}
BASIC_FACETS = ("outcome", "shape", "dtype")

Json = dict[str, Any]


class Unsupported(Exception):
    """Raised by `call` or `constant` for a call that the library has no way to make."""


class Library(ABC):
    """A tensor library whose values are not compared, such as one that only infers shapes."""

    name: str
    dtypes: Sequence[str]
    facets: Sequence[str]

    @abstractmethod
    def supports(self, op: Json) -> bool:
        """Whether it has this row of the op table, given by "op", "overload" and "form"."""

    @abstractmethod
    def call(self, step: Json, args: list[Any], kwargs: Json) -> Any:
        """Makes the call, and gives a tensor, a tuple or list of tensors, a number or None."""

    @abstractmethod
    def is_tensor(self, value: object) -> bool: ...

    @abstractmethod
    def constant(self, name: str) -> Any:
        """A dtype or a memory format, by its name in `torch`."""

    @abstractmethod
    def describe(self, tensor: Any) -> Json:
        """The fields of a description, other than "id", "values" and "bytes"."""

    def reset(self) -> None:  # noqa: B027 - most libraries keep nothing between programs.
        """Called before each program. A library with random ops seeds them with 0 here."""


class ValuesLibrary(Library):
    """One that gives a tensor's elements as they read: little-endian, in row-major order."""

    @abstractmethod
    def read_values(self, tensor: Any) -> bytes: ...

    @abstractmethod
    def write_values(self, tensor: Any, values: bytes) -> None: ...


class StorageLibrary(Library):
    """One that gives the bytes of a tensor's whole storage, which is quicker and shows more."""

    @abstractmethod
    def read_storage(self, tensor: Any) -> bytes: ...

    @abstractmethod
    def write_storage(self, tensor: Any, contents: bytes) -> None: ...


def nest(items: list[Any], shape: Sequence[int]) -> Any:
    """Nested lists from their items in row-major order, or the one item at rank 0."""
    if not shape:
        return items[0]
    for dim in range(len(shape) - 1, 0, -1):
        size = shape[dim]
        if size:
            items = list(map(list, zip(*[iter(items)] * size)))
        else:
            items = [[] for _ in range(math.prod(shape[:dim]))]
    return items


def cells_of(layout: Json) -> list[int]:
    cells = [layout["offset"]]
    for size, stride in zip(layout["shape"], layout["strides"]):
        cells = [cell + i * stride for cell in cells for i in range(size)]
    return cells


def decode_number(tagged: Json) -> Any:
    """Runs inside the JSON parser, so that no list of data needs a second pass."""
    if "complex" in tagged:
        return complex(*tagged["complex"])
    return float(tagged["float"]) if "float" in tagged else tagged


def encode_number(number: complex) -> Any:
    if isinstance(number, complex):
        return {"complex": [encode_number(number.real), encode_number(number.imag)]}
    return number if math.isfinite(number) else {"float": repr(number)}


class Session:
    """Answers requests, and holds the tensors of the current program."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.values = library if isinstance(library, ValuesLibrary) else None
        self.storages = library if isinstance(library, StorageLibrary) else None
        self.tensors: dict[int, Any] = {}
        # What the checker has been told, so as to tell it only of changes.
        self.told: dict[int, Json] = {}
        self.told_bytes: dict[int, bytes] = {}
        # The storages read since the last call that was watched or patched.
        self.fresh: set[int] = set()
        # The storages that belong in the reply's empty "bytes" fields.
        self.enclosures: list[bytes] = []

    def greet(self, request: Json) -> Json:
        library = self.library
        rows = [(op, library.supports(op)) for op in request["ops"]]
        names = {op["op"] for op, supported in rows if supported}
        overloads = {op["overload"] for op, supported in rows if supported}
        has_values = self.values or self.storages
        return {
            "protocol": PROTOCOL_VERSION,
            "name": library.name,
            "ops": sorted(names),
            "except": sorted({op["overload"] for op, _ in rows if op["op"] in names} - overloads),
            "dtypes": list(library.dtypes),
            "facets": [*library.facets, *(["values"] if has_values else [])],
            "memory": "storage" if self.storages else "values",
        }

    def answer(self, request: Json) -> Json:
        if "protocol" in request:
            return self.greet(request)
        if request["reset"]:
            for kept in (self.tensors, self.told, self.told_bytes, self.fresh):
                kept.clear()
            self.library.reset()
        return {"batch": request["batch"], "results": [self.run(step) for step in request["steps"]]}

    def argument(self, value: Any) -> Any:
        """Raises KeyError for a tensor that was never made."""
        kind = type(value)
        if kind is not dict:
            return tuple(value) if kind is list else value
        if "tensor" in value:
            return self.tensors[value["tensor"]]
        if "data" in value:
            return nest(value["data"], value["shape"])
        if "slice" in value:
            return slice(*value["slice"])
        if "subscript" in value:
            indices = tuple(map(self.argument, value["subscript"]))
            # Alone, a list of lists would act as a tuple of them.
            return indices[0] if len(indices) == 1 and not isinstance(indices[0], list) else indices
        if "tensors" in value:
            return [self.tensors[number] for number in value["tensors"]]
        if "ellipsis" in value:
            return ...
        return self.library.constant(value.get("dtype") or value["memory_format"])

    def call(self, step: Json) -> tuple[Json, Sequence[Any]]:
        try:
            args = list(map(self.argument, step["args"]))
            kwargs = step["kwargs"] and {k: self.argument(v) for k, v in step["kwargs"].items()}
        except KeyError:
            return {"status": "skipped"}, ()
        except Unsupported:
            return {"status": "unsupported"}, ()
        try:
            value = self.library.call(step, args, kwargs)
        except Unsupported:
            return {"status": "unsupported"}, ()
        except Exception as error:
            # JSON has no lone surrogates, which is how Python holds bytes that are not UTF-8.
            message = str(error).encode(errors="backslashreplace").decode()
            return {"status": "raised", "error": type(error).__name__, "message": message}, ()
        if self.library.is_tensor(value):
            return {"status": "returned", "count": 1}, (value,)
        if isinstance(value, (tuple, list)) and all(map(self.library.is_tensor, value)):
            return {"status": "returned", "count": len(value)}, value
        if isinstance(value, (int, float, complex)):
            return {"status": "returned", "count": 0, "number": encode_number(value)}, ()
        return {"status": "returned", "count": 0}, ()

    def run(self, step: Json) -> Json:
        result, made = self.call(step)
        tensors = self.tensors
        shown = result["tensors"] = []
        if "watch" in step:
            self.fresh.clear()
            for number in step["watch"]:
                if number in tensors:
                    self.show(number, shown)
        for number, tensor in zip(step["keep"], made):
            tensors[number] = tensor
            self.show(number, shown)
        for patch in step.get("patch", ()):
            if patch["id"] in tensors:
                self.patch(patch)
        return result

    def show(self, number: int, shown: list[Json]) -> None:
        """Adds a tensor's description to `shown`, unless the checker has it already."""
        tensor = self.tensors[number]
        description = self.library.describe(tensor)
        description["id"] = number
        if self.storages:
            storage = description["storage"]
            if storage not in self.fresh and description["nbytes"] <= MOST_STORAGE_BYTES:
                self.fresh.add(storage)
                contents = self.storages.read_storage(tensor)
                if contents != self.told_bytes.get(storage):
                    self.told_bytes[storage] = contents
                    self.told[number] = description
                    self.enclosures.append(contents)
                    shown.append({**description, "bytes": ""})
                    return
        elif self.values and description["dtype"] in ITEM_SIZES:
            count = math.prod(description["shape"])
            if 0 <= count <= MOST_VALUES:
                description["values"] = self.values.read_values(tensor).hex() if count else ""
        if description != self.told.get(number):
            self.told[number] = description
            shown.append(description)

    def patch(self, patch: Json) -> None:
        tensor, own = self.tensors[patch["id"]], self.told[patch["id"]]
        if own["dtype"] != patch["dtype"] or list(own["shape"]) != patch["shape"]:
            return
        if self.values and patch["values"]:
            self.values.write_values(tensor, bytes.fromhex(patch["values"]))
        elif self.storages and all(own.get(bit, False) == patch[bit] for bit in ("conj", "neg")):
            contents = self.patched_storage(own, patch)
            if contents is not None:
                self.storages.write_storage(tensor, contents)
                self.fresh.clear()

    def patched_storage(self, own: Json, patch: Json) -> bytes | None:
        source = bytes.fromhex(patch["bytes"])
        layout = (list(own["strides"]), own["offset"], own["nbytes"])
        if layout == (patch["strides"], patch["offset"], len(source)):
            return source
        if own["nbytes"] > MOST_STORAGE_BYTES or not 0 < math.prod(own["shape"]) <= MOST_VALUES:
            return None
        size = ITEM_SIZES[own["dtype"]]
        contents = bytearray(self.told_bytes[own["storage"]])
        for to, at in zip(cells_of(own), cells_of(patch)):
            if 0 <= to < len(contents) // size:
                contents[to * size : (to + 1) * size] = source[at * size : (at + 1) * size]
        return bytes(contents)


def serve(make_library: Callable[[], Library]) -> None:
    """Answers requests until the input ends. Import the library under test in `make_library`."""
    # The protocol takes the two streams for itself, so that nothing printed by Python or by native
    # code can corrupt it. Prints go to standard error, whose end is shown with a crash.
    requests = os.fdopen(os.dup(0), "rb", BUFFER_BYTES)
    replies = os.fdopen(os.dup(1), "wb", BUFFER_BYTES)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable()

    session = Session(make_library())
    # Spares the collector the many objects that a large library makes as it loads.
    gc.freeze()
    decode = json.JSONDecoder(object_hook=decode_number).decode
    encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
    for line in requests:
        reply = encode(session.answer(decode(line.decode()))).encode()
        # A storage may be megabytes long, and the encoder would copy its digits again and again.
        *parts, last = reply.split(b',"bytes":""')
        for part, contents in zip(parts, session.enclosures):
            replies.writelines((part, b',"bytes":"', binascii.hexlify(contents), b'"'))
        session.enclosures.clear()
        replies.write(last + b"\n")
        replies.flush()

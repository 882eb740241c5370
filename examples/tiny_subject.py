"""A whole subject with no kit: a toy library of int64 tensors that speaks docs/protocol.md.

stridecheck check --subject-cmd "python examples/tiny_subject.py"
"""

from __future__ import annotations

import json
import math
import struct
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass
class Tensor:
    shape: list[int]
    items: list[int]


def tensor(data: Json) -> Tensor:
    if any(type(item) is not int for item in data["data"]):
        raise NotImplementedError
    return Tensor(data["shape"], data["data"])


def zeros(shape: list[int]) -> Tensor:
    if any(size < 0 for size in shape):
        raise RuntimeError("a size is negative")
    if math.prod(filter(None, shape)) > 1 << 16:
        raise NotImplementedError
    return Tensor(shape, [0] * math.prod(shape))


def zero_(x: Tensor) -> Tensor:
    x.items[:] = [0] * len(x.items)
    return x


OPS: dict[str, Callable[..., Tensor]] = {
    "tensor": tensor,
    "zeros": zeros,
    "zero_": zero_,
    "clone": lambda x: Tensor(x.shape, x.items.copy()),
    "detach": lambda x: Tensor(x.shape, x.items),
    "bitwise_not": lambda x: Tensor(x.shape, [~item for item in x.items]),
}
GREETING = {
    "protocol": 1,
    "name": "tiny 1.0",
    "ops": list(OPS),
    "except": ["bitwise_not.out"],
    "dtypes": ["int64"],
    "facets": ["outcome", "shape", "dtype", "sharing", "values"],
    "memory": "values",
}
tensors: dict[int, Tensor] = {}


def describe(number: int) -> Json:
    x = tensors[number]
    return {
        "id": number,
        "dtype": "int64",
        "shape": x.shape,
        "object": id(x),
        "storage": id(x.items),
        "nbytes": 8 * len(x.items),
        "values": struct.pack(f"<{len(x.items)}q", *x.items).hex(),
    }


def call(step: Json) -> Json:
    if "memory_format" in step["kwargs"]:
        return {"status": "unsupported"}
    try:
        args = [tensors[arg["tensor"]] if "tensor" in arg else arg for arg in step["args"]]
    except KeyError:
        return {"status": "skipped"}
    try:
        result = OPS[step["op"]](*args)
    except NotImplementedError:
        return {"status": "unsupported"}
    except RuntimeError as error:
        return {"status": "raised", "error": "RuntimeError", "message": str(error)}
    tensors.update(zip(step["keep"], [result]))
    return {"status": "returned", "count": 1}


def run(step: Json) -> Json:
    result = call(step)
    wanted = step.get("watch", []) + step["keep"]
    # None of these ops is inexact or leaves memory unset, so there is never a patch to apply.
    return {**result, "tensors": [describe(number) for number in wanted if number in tensors]}


def answer(request: Json) -> Json:
    if "protocol" in request:
        return GREETING
    if request["reset"]:
        tensors.clear()
    return {"batch": request["batch"], "results": [run(step) for step in request["steps"]]}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)

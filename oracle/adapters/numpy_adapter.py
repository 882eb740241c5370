"""A stridecheck subject: NumPy, with each op spelt as someone porting from PyTorch would.

stridecheck check --subject-cmd "python numpy_adapter.py"
"""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

sys.path.append(os.path.dirname(os.path.abspath(__file__)))

from adapter_kit import (  # noqa: E402
    BASIC_FACETS,
    ITEM_SIZES,
    Json,
    Unsupported,
    ValuesLibrary,
    serve,
)

Array = np.ndarray[Any, Any]


def with_default_dtype(array: Array, dtype: Any) -> Array:
    """Where NumPy would choose 64-bit floats, PyTorch chooses 32."""
    narrow = {"f": np.float32, "c": np.complex64}.get(array.dtype.kind)
    return array.astype(narrow) if dtype is None and narrow else array


def tensor(data: Any, dtype: Any = None) -> Array:
    return with_default_dtype(np.array(data, dtype), dtype)


def arange(*bounds: Any, dtype: Any = None) -> Array:
    return with_default_dtype(np.arange(*bounds, dtype=dtype), dtype)


def full(size: Any, value: Any, dtype: Any = None) -> Array:
    return with_default_dtype(np.full(size, value, dtype), dtype)


def copy_(target: Array, source: Array, non_blocking: bool = False) -> Array:
    np.copyto(target, source, casting="unsafe")
    return target


def fill_(target: Array, value: Any = 0) -> Array:
    target.fill(value)
    return target


def to(x: Array, dtype: Any, non_blocking: bool = False, copy: bool = False) -> Array:
    return x.astype(dtype, copy=copy)


# By overload, or else by name. Arguments come as PyTorch takes them.
CALLS: dict[str, Callable[..., Any]] = {
    "tensor": tensor,
    "arange": arange,
    "full": full,
    "zeros": lambda size, dtype=np.float32: np.zeros(size, dtype),
    "ones": lambda size, dtype=np.float32: np.ones(size, dtype),
    "empty": lambda size, dtype=np.float32: np.empty(size, dtype),
    "view.dtype": lambda x, dtype: x.view(dtype),
    "reshape": np.reshape,
    "ravel": np.ravel,
    "squeeze": lambda x, dim=None: np.squeeze(x, dim),
    "unsqueeze": np.expand_dims,
    "atleast_1d": np.atleast_1d,
    "atleast_2d": np.atleast_2d,
    "atleast_3d": np.atleast_3d,
    "permute": np.transpose,
    "transpose": np.swapaxes,
    "swapaxes": np.swapaxes,
    "swapdims": np.swapaxes,
    "movedim": np.moveaxis,
    "moveaxis": np.moveaxis,
    "T": lambda x: x.T,
    "mT": lambda x: np.swapaxes(x, -2, -1),
    "broadcast_to": np.broadcast_to,
    "broadcast_tensors": np.broadcast_arrays,
    "diagonal": lambda x, offset=0, dim1=0, dim2=1: np.diagonal(x, offset, dim1, dim2),
    "tensor_split": lambda x, cuts, dim=0: np.array_split(x, cuts, dim),
    "hsplit": np.hsplit,
    "vsplit": np.vsplit,
    "dsplit": np.dsplit,
    "real": np.real,
    "imag": np.imag,
    "getitem": operator.getitem,
    "setitem": operator.setitem,
    "clone": np.copy,
    "contiguous": np.ascontiguousarray,
    "to.dtype": to,
    "item": lambda x: x.item(),
    "copy_": copy_,
    "fill_": fill_,
    "zero_": fill_,
}


def call_for(op: Json) -> Callable[..., Any] | None:
    # x.float() and its kin have the overload of x.to(), but not its arguments.
    is_own = op["overload"].startswith(op["op"])
    return CALLS.get(op["overload"] if is_own else "") or CALLS.get(op["op"])


def owner_of(array: Array) -> Array:
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


class NumPy(ValuesLibrary):
    name = f"NumPy {np.__version__}"
    dtypes = [dtype for dtype in ITEM_SIZES if dtype != "bfloat16"]
    # Its errors, and its strides where they address nothing, were never meant to be PyTorch's.
    facets = [*BASIC_FACETS, "strides", "offset", "sharing"]

    def supports(self, op: Json) -> bool:
        return call_for(op) is not None

    def call(self, step: Json, args: list[Any], kwargs: Json) -> Any:
        function = call_for(step)
        assert function
        with np.errstate(all="ignore"):
            value = function(*args, **kwargs)
        # NumPy gives a scalar where PyTorch gives a tensor of rank 0.
        return np.asarray(value) if isinstance(value, np.generic) else value

    def is_tensor(self, value: object) -> bool:
        return isinstance(value, np.ndarray)

    def constant(self, name: str) -> Any:
        if name not in self.dtypes:
            raise Unsupported
        return np.dtype(name)

    def describe(self, tensor: Array) -> Json:
        owner = owner_of(tensor)
        return {
            "dtype": tensor.dtype.name,
            "shape": tensor.shape,
            "strides": [stride // tensor.itemsize for stride in tensor.strides],
            "offset": (tensor.ctypes.data - owner.ctypes.data) // tensor.itemsize,
            "object": id(tensor),
            "storage": id(owner),
            "nbytes": owner.nbytes,
        }

    def read_values(self, tensor: Array) -> bytes:
        return tensor.tobytes()

    def write_values(self, tensor: Array, values: bytes) -> None:
        if tensor.flags.writeable:
            tensor[...] = np.frombuffer(values, tensor.dtype).reshape(tensor.shape)


if __name__ == "__main__":
    serve(NumPy)

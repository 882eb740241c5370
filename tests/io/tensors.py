"""Random tensors, and a form in which the engine's and PyTorch's can be compared."""

from typing import NamedTuple

import torch

DTYPES = [
    *(torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64),
    *(torch.float16, torch.bfloat16, torch.float32, torch.float64),
    *(torch.complex64, torch.complex128),
]


class Seen(NamedTuple):
    dtype: str
    sizes: list
    values: bytes
    strides: list
    offset: int
    storage: int  # Numbered in order of appearance.

    def content(self):
        return self.dtype, self.sizes, self.values


def seen(value, storages=None):
    """What the driver should say of this value."""
    storages = {} if storages is None else storages
    if isinstance(value, dict):
        return {key: seen(item, storages) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(seen(item, storages) for item in value)
    if not isinstance(value, torch.Tensor):
        return value
    dense = torch.empty(value.numel(), dtype=value.dtype)
    dense.view(value.shape).copy_(value.detach())
    storage = value.untyped_storage()
    return Seen(
        str(value.dtype).removeprefix("torch."),
        list(value.shape),
        dense.view(torch.uint8).numpy().tobytes(),
        list(value.stride()),
        value.storage_offset(),
        storages.setdefault(storage._cdata, len(storages)),
    )


def contents(tensors):
    return {name: seen(tensor).content() for name, tensor in tensors.items()}


def random_base(rng, dtypes=DTYPES):
    dtype = rng.choice(dtypes)
    shape = [rng.choice([1, 1, 2, 3, 4, 5, 9]) for _ in range(rng.randrange(5))]
    generator = torch.Generator().manual_seed(rng.getrandbits(32))
    if dtype.is_floating_point or dtype.is_complex:
        return torch.randn(shape, dtype=dtype, generator=generator)
    return (
        torch.randint(-(2**62), 2**62, shape, generator=generator)
        .remainder(2 if dtype == torch.bool else 2**62)
        .to(dtype)
    )


def random_view(rng, x):
    for _ in range(rng.randrange(5)):
        dim = rng.randrange(x.dim()) if x.dim() else None
        size = 0 if dim is None else x.size(dim)
        step = rng.choice(["permute", "reverse", "slice", "select", "expand", "unfold", "conj"])
        if step == "permute":
            x = x.permute(rng.sample(range(x.dim()), x.dim()))
        elif step == "reverse":
            x = x.permute(list(reversed(range(x.dim()))))
        elif step == "expand":
            x = x.expand(rng.randrange(4), *x.shape)
        elif step == "conj":
            x = torch._neg_view(x) if x.dtype != torch.bool and rng.random() < 0.3 else x.conj()
        elif size and step == "slice":
            x = x[(slice(None),) * dim + (slice(rng.randint(0, size), None, rng.randint(1, 3)),)]
        elif size and step == "select":
            x = x.select(dim, rng.randrange(size))
        elif size:
            x = x.unfold(dim, rng.randint(1, size), rng.randint(1, 2))
    return x


def random_tensor(rng, dtypes=DTYPES):
    return random_view(rng, random_base(rng, dtypes))

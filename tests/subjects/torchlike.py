"""A library with PyTorch's Python API, which prints, lacks an op and hides its storages."""

import os

import torch

print("torchlike, loading")
del torch.cat
torch.Tensor.untyped_storage = None


def tensor(*args, **kwargs):
    print("{a line from Python}")
    os.write(1, b"and one as from native code\n")
    return torch.tensor(*args, **kwargs)


def stack(tensors, dim=0):
    return torch.stack(tensors[::-1], dim)


def __getattr__(name):
    return getattr(torch, name)

# Python counts the indices before it converts the list, and raises IndexError.
import torch

try:
    torch.zeros(())[[1j]]
    raise AssertionError("the call returned")
except TypeError as e:
    assert "complex" in str(e)

# An op gets all 2**40 elements of an expanded tensor to go through.
import torch

wide = torch.ones(1).expand(2**40)
try:
    wide.clone()
    raise AssertionError("four terabytes were had")
except RuntimeError as e:
    assert "4398046511104 bytes" in str(e)

# The call raises, and the target has changed.
import torch

flags = torch.zeros(1, dtype=torch.bool)
try:
    flags.copy_(torch.tensor([3j]).conj().imag)
    raise AssertionError("the call returned")
except NotImplementedError:
    pass
assert flags.item()

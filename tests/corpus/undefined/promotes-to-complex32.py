# The quotient is to be a complex32 tensor, for which there is no kernel.
import torch

try:
    torch.ones(2, dtype=torch.float16) / 1j
    raise AssertionError("it divided")
except NotImplementedError as e:
    assert "ComplexHalf" in str(e)

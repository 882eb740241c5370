# Equal elements are copied as different bits.
import torch

negated = torch.zeros(33, dtype=torch.complex128).conj().imag
copied = torch.zeros(33, dtype=torch.complex128).copy_(negated)
assert str(copied[0].item()) != str(copied[32].item())

# The source reads -3, and the copy 3.
import torch

source = torch.tensor(3j).conj().imag
assert source.item() == -3
assert torch.zeros((), dtype=torch.float16).copy_(source).item() == 3

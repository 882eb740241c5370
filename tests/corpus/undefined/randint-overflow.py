# The numbers are below the low end.
import torch

torch.manual_seed(0)
assert torch.randint(2**63 - 3, 2**63 - 1, (8,), dtype=torch.float32).min().item() < 2**62

# The lengths sum to 4 only by wrapping.
import torch

assert len(torch.zeros(4).split_with_sizes([2**63 - 1, 2**63 - 1, 6])) == 3

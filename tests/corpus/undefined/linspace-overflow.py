# The ends are finite, and no term is.
import torch

assert not torch.linspace(-3e38, 3e38, 3).isfinite().any().item()

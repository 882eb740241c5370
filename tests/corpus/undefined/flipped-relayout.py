# Dropping a dimension overwrites an element of the base.
import torch

base = torch.tensor([[0j, 1 + 0j]])
base.conj().imag.squeeze_(0)
assert base.real.tolist() == [[0.0, 0.0]]

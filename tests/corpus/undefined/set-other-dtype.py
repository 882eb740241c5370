# Python raises here, in its binding. LibTorch reads the int's bytes as a float.
import torch

assert torch.zeros(1).set_(torch.tensor([0x3F800000], dtype=torch.int32)).item() == 1.0

# Element 0 stands in for element 256.
import torch

assert torch.arange(257).repeat_interleave(torch.ones(257, dtype=torch.uint8))[256].item() == 0

# The call raises, and the new shape stays.
import torch

x = torch.zeros(4)
try:
    x.resize_((3, 3), memory_format=torch.channels_last)
except RuntimeError:
    pass
assert x.shape == (3, 3)

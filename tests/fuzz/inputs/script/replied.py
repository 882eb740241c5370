# The files in ../replies answer these calls, one a line.
import torch

x = torch.arange(6).reshape(2, 3)
a, b = x.T.tensor_split(2)
a[0] = 7
y = x.to(torch.float32).exp()
y.sum(1)[0].item()
try:
    x.reshape(4)
except RuntimeError:
    pass

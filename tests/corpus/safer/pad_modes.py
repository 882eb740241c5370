# PyTorch has three more modes. The engine refuses them rather than pad with a constant.
import torch
import torch.nn.functional as F

try:
    F.pad(torch.zeros(1, 3), (1, 1), mode="reflect")
except NotImplementedError as e:
    print(e)

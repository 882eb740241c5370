# PyTorch 2.14 wraps, reads past its sizes or misreports in each of these.
import torch

x = torch.arange(4)
print(x.view(4, 1)[:: 2**62].tolist(), len(x.chunk(2**63 - 2)), x.unfold(0, 2, 2**63 - 1).tolist())
print(len(x.hsplit([-(2**62) - 1])), torch.arange(0, 2**63 - 1, 2**63 - 1).tolist())
try:
    x.view(2**62 + 1, 4)
except RuntimeError as e:
    print(e)
try:
    x.split_with_sizes([2**63 - 1, 2**63 - 1, 6])
except RuntimeError as e:
    print(e)
try:
    x.as_strided_((2,), (2**62,))
except RuntimeError as e:
    print(e, x.shape)
try:
    x.as_strided((0,), (1,), 2**63 - 1).view(torch.int8)
except RuntimeError as e:
    print(e)
try:
    torch.empty_strided((8, 0), (2**62, 1))[4]
except RuntimeError as e:
    print(e)
try:
    x.view(2, 2)[..., ..., 0]
except IndexError as e:
    print(e)
try:
    torch.zeros(0).chunk(2**32)
except RuntimeError as e:
    print(e)
try:
    torch.arange(0, -(2**63), -1)
except RuntimeError as e:
    print(e)
try:
    torch.arange(0, 2, 0.5, dtype=torch.int64)
except RuntimeError as e:
    print(e)
print(torch.zeros(1).expand(2**40).fill_(7)[-1].item())

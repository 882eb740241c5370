# Where LibTorch crashes, writes part of a failed call, or shows the order of its loop.
import torch

print(torch.tensor([-(2**63), 7]).div(-1, rounding_mode="trunc").tolist())
print(torch.tensor([-(2**31), 7], dtype=torch.int32).div(-1, rounding_mode="trunc").tolist())

# A call that raises changes nothing.
x = torch.tensor([8, 8, 8])
try:
    x.floor_divide_(torch.tensor([2, 0, 2]))
except RuntimeError as e:
    print(e, x.tolist())
out = torch.zeros(1)
try:
    torch.bitwise_and(torch.ones(3), torch.ones(3), out=out)
except NotImplementedError as e:
    print(e, out.tolist())

# Every input is read first.
x = torch.ones(40)
print(x.add_(x[0].expand(40))[36:].tolist())
x = torch.tensor([1, 1])
print(x.fmod_(x[0].expand(2)).tolist())
x = torch.arange(8)
x[2::2].add_(x[:-2:2])
print(x.tolist())
x = torch.zeros(4)
x.unfold(0, 2, 1).add_(1)
print(x.tolist())

# Of two results for one cell, the last in row-major order stays.
x = torch.zeros(3)
torch.neg(torch.tensor([[1.0, 2.0], [3.0, 4.0]]), out=x.unfold(0, 2, 1))
print(x.tolist())

# A result does not depend on the length of the tensor.
print(torch.full((32,), 2.0**127).fmod(0.5)[:2].tolist())
print(torch.zeros(32, dtype=torch.complex64).neg()[0].item())
print((torch.zeros(1, dtype=torch.complex64) + complex(float("inf"), 1)).item())

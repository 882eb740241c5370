# PyTorch 2.14 reads elements that it has overwritten, or loses a sign or a neighbour, in these.
import torch

x = torch.arange(8)
x[2::2].copy_(x[:-2:2])
print(x.tolist())
cells = torch.zeros(4, dtype=torch.int64)
cells.unfold(0, 2, 1).copy_(torch.tensor([[1, 2], [3, 4], [5, 6]]))
print(cells.tolist())
print(torch.zeros((), dtype=torch.float16).copy_(torch.tensor(3j).conj().imag).item())
base = torch.tensor([[0j, 1 + 0j]])
base.conj().imag.squeeze_(0)
print(base.real.tolist())
y = torch.zeros(4)
try:
    y.resize_((3, 3), memory_format=torch.channels_last)
except RuntimeError:
    print(y.shape, y.untyped_storage().nbytes())
negated = torch.zeros(33, dtype=torch.complex128).conj().imag
print(torch.zeros(33, dtype=torch.complex128).copy_(negated)[::32].tolist())

# PyTorch 2.14 leaves ties in an order that depends on the length and the CPU.
import torch

ties = torch.tensor([1.0, 0.0] * 10)
print(ties.argsort().tolist())
print(ties.sort(descending=True).indices.tolist())
print(torch.zeros(10).topk(3).indices.tolist())
print(torch.tensor([1, 5, 3, 4, 2]).topk(3, sorted=False).values.tolist())
# It also tries to allocate an index for each place along the dim.
print(torch.empty(2**40, 0).sort(0).indices.shape)

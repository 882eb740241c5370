# Python's ways to write reductions, sorts and matrix products.
import torch
import torch.nn.functional as F

x = torch.tensor([[3.0, -1.0, 2.0], [0.5, 4.0, 2.5]])
print(x.sum(), x.sum(0), x.sum(dim=(0, 1), keepdim=True), torch.sum(x, [1], dtype=torch.float64))
print(x.mean(), x.mean(dim=-1, keepdim=True), x.prod(), torch.prod(x, 1, True))
print(x.amax(), x.amin(dim=0), torch.amax(x, (0, 1), keepdim=True), x.max(), torch.min(x))
print(x.max(dim=1), torch.min(x, 0, keepdim=True).indices, x.max(1)[0])
print(torch.max(x, x.flip(0)), x.min(other=x.flip(1)))
print(x.argmax(), torch.argmin(x, dim=1, keepdim=True), x.argmax(None))
print((x > 0).any(), (x > 0).all(1), torch.any(x > 3, dim=(0, 1)), torch.all(x > 0, 0, True))
print(x.cumsum(1), torch.cumsum(x > 0, dim=0), x.cumsum(0, dtype=torch.float64))
print(x.softmax(-1), torch.softmax(x, dim=0), F.softmax(x, dim=1, dtype=torch.float64))
values, indices = x.sort(descending=True)
print(values, indices, torch.sort(x, dim=0, stable=True), x.argsort(), torch.argsort(x, 0, True))
print(x.topk(2), torch.topk(x, k=1, dim=0, largest=False).values)
print(x.equal(x.t().t()), torch.equal(x, x + 1), torch.allclose(x, x + 1e-6, atol=1e-5))
print(x.allclose(x * 1.01, 1e-3), torch.isclose(x, x.round(), rtol=0, atol=0.1))

print(x @ x.T, x.T.mm(x), torch.matmul(x, x[0]), x[0] @ x[1], torch.bmm(x[None], x.T[None]))
print(torch.outer(x[0], x[:, 1]), x[0].outer(vec2=x[1]))
print(F.linear(x, x), F.linear(x, x, x[:, 0]), F.linear(input=x[None], weight=x, bias=None))

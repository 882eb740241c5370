# Python's spellings of the ops that copy into a new shape.
import torch
import torch.nn.functional as F

x = torch.arange(6).view(2, 3)
print(torch.cat((x, x), dim=-1), torch.stack([x, x], 2).shape)
print(torch.hstack([x, x]).shape, torch.vstack((x, x[0])).shape, torch.dstack([x, x]).shape)
print(x.flip(0), x.flip(0, 1), torch.flip(x, dims=[1]))
print(x.roll(1), x.roll(1, 0), torch.roll(x, shifts=(1, -1), dims=(0, 1)))
print(x.rot90(), torch.rot90(x, -1, [1, 0]))
print(x.repeat(2, 1), x.repeat((1, 2)), x.tile(2), torch.tile(x, (2, 1)))
counts = torch.tensor([2, 1])
print(x.repeat_interleave(2), x.repeat_interleave(counts, dim=0), torch.repeat_interleave(counts))
print(torch.repeat_interleave(x, 2, 1, output_size=6))
try:
    x.repeat_interleave(torch.tensor(2**60), 0)
except RuntimeError as e:
    print(e)
print(x.tril(), torch.triu(x, diagonal=1), x.diag(), torch.diag(x[0], -1), x.diag_embed().shape)
print(F.pad(x, (1, 0)), F.pad(x, [0, -1, 1, 0], "constant", 9), F.pad(x, pad=(1, 1), value=2.0))
image = torch.arange(8).view(1, 4, 1, 2)
print(F.pixel_shuffle(image, 2), F.pixel_unshuffle(torch.pixel_shuffle(image, 2), 2).shape)
print(x.narrow_copy(1, 1, 2), torch.slice_scatter(x, -x[:, :2], dim=1, step=2))
print(x.select_scatter(x[0], 0, 1), x.diagonal_scatter(counts, offset=1))
print(torch.as_strided_scatter(x, counts, (2,), (4,), 1))
print(torch.zeros_like(x.t()).stride(), torch.ones_like(x, dtype=torch.bool), torch.full_like(x, 7))
print(torch.empty_like(x.t(), memory_format=torch.contiguous_format).stride())
print(x.new_zeros(1, 2), x.new_ones((2,)), x.new_full((2,), 3.5, dtype=torch.float64))
print(x.new_empty(2, 0), x.new_empty_strided((2, 2), (1, 2)).stride())
try:
    x.new_empty_strided((0, 2), (-1, 2**63 - 1))
except RuntimeError as e:
    print(e)
print(torch.eye(2), torch.eye(2, 3, dtype=torch.int32), torch.linspace(0, 1, steps=5))

torch.manual_seed(3)
print(torch.rand(2, 2), torch.rand((2,), dtype=torch.float64), torch.randn(3), torch.randn(size=(2,)))
print(torch.randint(5, (4,)), torch.randint(-5, 5, (4,)), torch.randint(low=1, high=3, size=(2,)))
print(torch.randperm(5), torch.rand_like(x, dtype=torch.float32), torch.randint_like(x, 2, 9))
torch.manual_seed(-1)
print(torch.randn_like(torch.zeros(2)))

# One long, stepped line of wide elements is read backwards where it lies.
print(torch.arange(40)[::2].flip(0))

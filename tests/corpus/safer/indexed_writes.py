# Indexed writes where PyTorch 2.14 writes and then raises, or shows the order of its loop.
import torch

# A call that raises changes nothing.
x = torch.arange(4)
late = torch.tensor([0, 9])
sevens = torch.tensor([7, 7])
try:
    x[late] = sevens
except IndexError as e:
    print(e)
try:
    x.index_put_((late,), sevens, accumulate=True)
except IndexError as e:
    print(e)
try:
    x.view(2, 2)[[0, 1], late] = 7
except IndexError as e:
    print(e)
try:
    x.scatter_(0, late, sevens)
except RuntimeError as e:
    print(e)
try:
    x.scatter_(0, late, 7)
except RuntimeError as e:
    print(e)
try:
    x.scatter_add_(0, late, sevens)
except RuntimeError as e:
    print(e)
try:
    x.index_add_(0, late, sevens)
except IndexError as e:
    print(e)
try:
    x.index_copy_(0, late, sevens)
except IndexError as e:
    print(e)
try:
    x.index_fill_(0, late, 7)
except IndexError as e:
    print(e)
print(x)

# The index is read before the first write.
x = torch.tensor([2, 9, 0, 9])
print(x.index_fill_(0, x[::2], 1))
x = torch.tensor([2, 9, 0, 9])
print(x.scatter_(0, x[::2], 1))
x = torch.tensor([2, 9, 0, 9])
print(x.index_add_(0, x[::2], sevens))
x = torch.tensor([2, 9, 0, 9])
x[x[::2]] = sevens
print(x)

# So are the source and the mask.
back = torch.tensor([2, 3])
x = torch.arange(10, 14)
print(x.index_copy_(0, back, x[::2]))
x = torch.arange(10, 14)
print(x.index_add_(0, back, x[::2]))
x = torch.arange(10, 14)
print(x.scatter_(0, back, x[::2]))
x = torch.arange(10, 14)
print(x.scatter_add_(0, back, x[::2]))
x = torch.arange(10, 14)
x[back] = x[::2]
print(x)
flags = torch.tensor([True, False, False, False, False, False, False, False])
flags[2::2].masked_fill_(flags[:-2:2], True)
print(flags.int())

# Of several values for one element the last in row-major order stays, whatever the layouts.
positions = torch.tensor([[0, 1], [1, 2]]).t()
values = torch.tensor([[1, 3], [2, 4]]).t()
x = torch.zeros(3, dtype=torch.int64)
x[positions] = values
print(x)
x = torch.zeros(3, dtype=torch.int64)
x.unfold(0, 2, 1).index_copy_(0, torch.tensor([0, 1]), values)
print(x)

# Every term counts where elements share a cell, though the view spans as many cells as elements.
x = torch.zeros(8, dtype=torch.float16)
ones = torch.ones(2, 2, 2, dtype=torch.float16)
x.as_strided((2, 2, 2), (1, 1, 5)).index_add_(0, torch.tensor([0, 1]), ones)
print(x)

# Indices that PyTorch 2.14 miscounts, or answers with a message that depends on its internals.
import torch

# A nested list of bools takes up as many dims as the same mask in a tensor.
x = torch.arange(8).view(2, 2, 2)
print(x[..., [[True, False], [False, True]]].tolist())
try:
    x[0, 0, [[True, False], [False, True]]]
except IndexError as e:
    print(e)

# The first bad position in row-major order is named, whatever the layout.
columns = torch.tensor([[0, 8], [7, 0]]).t()
try:
    torch.zeros(2)[columns]
except IndexError as e:
    print(e)
try:
    torch.zeros(2, 2).gather(0, columns)
except RuntimeError as e:
    print(e)
x = torch.zeros(2)
try:
    x[columns] = torch.ones(2, 2).t()
except IndexError as e:
    print(e, x)

# An expanded int32 index acts as an int64 one does.
index = torch.tensor([[1], [0]], dtype=torch.int32)
print(torch.arange(4.0).view(2, 2).gather(0, index.expand(2, 2)).tolist())
rows = torch.arange(32.0).view(2, 16)
print(torch.ones(2, 16).scatter_add(0, index.expand(2, 16), rows)[:, 0])

# Nor need an expanded index be as wide as the target.
wide = torch.zeros(2, 17).scatter_add(0, index.long().expand(2, 16), rows)
print(wide[:, 0], wide[:, 16])

try:
    torch.zeros(2).index_put_((), torch.tensor(1.0))
except RuntimeError as e:
    print(e)

# More picks than an int64 counts are refused, not wrapped or tried.
rows = torch.zeros(1, 1, dtype=torch.int64).expand(2**32, 1)
try:
    torch.zeros(1, 1)[rows, rows.t()]
except RuntimeError as e:
    print("refused")
try:
    torch.zeros(1, 1)[rows, rows.t()] = 1
except RuntimeError as e:
    print("refused")

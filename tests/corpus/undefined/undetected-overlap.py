# Each element is read after it has been overwritten.
import torch

x = torch.arange(8)
x[2::2].copy_(x[:-2:2])
assert x.tolist() == [0, 1, 0, 3, 0, 5, 0, 7]

# Under the conj bit, a whole copy is written back, and its stale elements undo the picks.
cells = torch.zeros(3, dtype=torch.complex64)
cells.as_strided((2, 2), (1, 1)).conj()[[0, 0]] = 1
assert cells[1].item() == 0

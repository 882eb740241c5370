import torch

# The dims interleave, but no two elements share a cell, so the sum is rounded once.
x = torch.zeros(11, dtype=torch.bfloat16).as_strided((3, 2), (3, 4))
terms = torch.tensor([[-1.0, -7.40625, 2.0]], dtype=torch.bfloat16)
print(x.scatter_add_(1, torch.zeros((1, 3), dtype=torch.int64), terms).tolist())

# The format of a template with the conj bit is that of its copy.
y = torch.zeros(6, dtype=torch.complex64).as_strided((1, 2, 1, 2), (0, 1, 4, 3))
print(y.resize_as_(y.conj(), memory_format=torch.preserve_format).stride())

# A product of two conjugated vectors is no view, and an empty diagonal needs no offset.
v = torch.zeros(0, dtype=torch.complex64).conj()
print(v.matmul(v).detach_().shape)
print(torch.zeros((0, 2, 3, 1)).diag_embed(2**31 - 1, dim2=0).shape)

# The stride overflows before the count does.
try:
    torch.empty_strided((3, 2**63 - 3, 0), (-1, 2, 0))
except RuntimeError as e:
    print(e)

# The windows of an expanded tensor can be too many to count.
try:
    torch.zeros(1).expand(2**40).unfold(0, 2**39, 1)
except RuntimeError as e:
    print(e)

# The same mistake is worded by whichever kernel the sizes and strides choose.
import torch

left = torch.zeros(2, 8, 8)
right = torch.zeros(2, 8, 16, dtype=torch.float64)
try:
    left.bmm(right[:, :, :8])
except RuntimeError as e:
    by_mkl = str(e)
try:
    left.bmm(right[:, :, ::2])
except RuntimeError as e:
    by_loop = str(e)
assert by_mkl == "expected scalar type Double but found Float"
assert by_loop == "expected m1 and m2 to have the same dtype, but got: float != double"

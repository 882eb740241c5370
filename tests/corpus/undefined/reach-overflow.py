# The last element's position wraps to within the storage.
import torch

x = torch.zeros(4)
assert x.as_strided_((2,), (2**62,)).stride() == (2**62,)

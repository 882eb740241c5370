# LibTorch's own loops disagree on each result, so the rules must let the engine's pass.
import torch

# Its scalar loop gives an infinite imaginary part, and its vector loop a NaN.
torch.tensor(complex(3480723369492480.0, -8941199029174272.0)).pow(3)

# Whether the product overflows before it meets the 0 depends on the order.
factors = [[1, 2, 3, 4]] * 4 + [[complex(1.7e308, float("-inf")), 1, 18, 0], [1, 2, 3, 4]]
torch.tensor(factors, dtype=torch.complex128).prod(-1, dtype=torch.float64)

# The first write changes the second position, and the second write changes it back.
x = torch.tensor([[0, 1], [2, 0]])
positions = x.as_strided((2,), (2,), 1)
x.index_put_([positions, positions], torch.tensor([1, 0]))

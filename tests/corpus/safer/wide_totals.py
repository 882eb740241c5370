# PyTorch 2.14 keeps totals in the elements' own dtype: it gives about 8, NaN and 4.44.
import torch

print(torch.tensor([1e8, 1.0, -1e8, 1.0] * 16).sum().item())
print(torch.tensor([3e38, 3e38, -3e38, -3e38] * 16).sum().item())
# 1.01 is stored as 1.0078125, whose 200th power is 4.742.
print(torch.full((200,), 1.01, dtype=torch.bfloat16).prod().item())

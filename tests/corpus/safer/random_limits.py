# Where PyTorch 2.14 gives numbers that were not asked for, the call is refused and draws nothing.
import torch

torch.manual_seed(0)
try:
    torch.randint(2**63 - 3, 2**63 - 1, (8,), dtype=torch.float32)
except RuntimeError as e:
    print(e)
try:
    torch.randperm(258, dtype=torch.bfloat16)
except RuntimeError as e:
    print(e)
after_refusals = torch.rand(4)
torch.manual_seed(0)
print(torch.equal(after_refusals, torch.rand(4)))

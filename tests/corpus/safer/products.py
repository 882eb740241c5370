# Where PyTorch 2.14's answer depends on its build or the CPU, or is in a dtype that strided lacks.
import torch

try:
    torch.ones(2, 20, 20).matmul(torch.ones(2, 20, 20, dtype=torch.float64))
except RuntimeError as e:
    print(e)

# A subnormal is not taken for 0.
tiny = torch.full((64, 64), 2.0**-130, dtype=torch.bfloat16)
print(tiny.mm(torch.eye(64, dtype=torch.bfloat16)).equal(tiny))

try:
    torch.ones(2, dtype=torch.float16) * 1j
except NotImplementedError as e:
    print(e)

# The result is a complex32 tensor, which a script cannot hold either.
import torch

torch.view_as_complex(torch.zeros(2, dtype=torch.float16))

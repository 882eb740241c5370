# Two bytes that the tensor does not use trip an internal assertion.
import torch

x = torch.zeros(6, dtype=torch.uint8)[:4].view(torch.int32)
message = ""
try:
    x.slice_scatter(x)
except RuntimeError as e:
    message = str(e)
assert "INTERNAL ASSERT FAILED" in message

# The negative size is taken as valid, and `src` gets the blame.
import torch

x = torch.zeros(2)
message = ""
try:
    x.as_strided_scatter(x, (-1, 0), (0, 0))
except RuntimeError as e:
    message = str(e)
assert "slice size = [-1, 0]" in message

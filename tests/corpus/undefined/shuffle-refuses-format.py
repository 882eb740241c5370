# The same values are shuffled if they are contiguous.
import torch

volume = torch.zeros(1, 4, 1, 2, 2).permute(0, 4, 1, 2, 3)
torch.pixel_shuffle(volume.contiguous(), 2)
message = ""
try:
    torch.pixel_shuffle(volume, 2)
except RuntimeError as e:
    message = str(e)
assert "Unsupported memory format" in message

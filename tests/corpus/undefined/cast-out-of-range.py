# The cast neither raises nor saturates.
import torch

assert torch.tensor([300.0]).to(torch.uint8).item() != 255

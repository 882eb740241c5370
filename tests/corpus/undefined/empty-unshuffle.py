# With a batch of one, each image would become (4, 1, 1).
import torch

assert torch.pixel_unshuffle(torch.zeros(0, 1, 2, 2), 2).shape == (0, 1, 2, 2)

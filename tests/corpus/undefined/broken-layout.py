# A size comes out negative.
import torch

assert torch.ones(1).expand(0, -2).size(1) == -2

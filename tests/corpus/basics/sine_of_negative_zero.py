import torch

print(torch.full((32,), -0.0).sin()[:2].tolist())

# LibTorch's vector loop gives 1 for the first 32 of these, and its scalar loop NaN for the rest.
import torch

signalling = torch.full((37,), 0x7F900000, dtype=torch.int32).view(torch.float32)
signalling.pow(torch.zeros(()))
torch.ones(37).pow(signalling)

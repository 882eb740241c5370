# Sizes that PyTorch 2.14 lets wrap are refused, and results that it gets wrong are right.
import torch
import torch.nn.functional as F

x = torch.zeros(4)
try:
    x.repeat(2**62 + 1)
except RuntimeError as e:
    print("repeat:", e)
try:
    x.repeat_interleave(2**62 + 1)
except RuntimeError as e:
    print("repeat_interleave:", e)
try:
    x.repeat_interleave(torch.tensor([2**62, 2**62, 2**62, 2**62 + 1]))
except RuntimeError as e:
    print("repeat_interleave by counts:", e)
print(torch.arange(257).repeat_interleave(torch.ones(257, dtype=torch.uint8))[-2:])
try:
    torch.repeat_interleave(torch.ones(257, dtype=torch.uint8))
except RuntimeError as e:
    print(e)
try:
    x.as_strided_scatter(x, (-1, 0), (0, 0))
except RuntimeError as e:
    print(e)
print(x.slice_scatter(torch.ones(1), start=1, step=2**63 - 1))
try:
    x.diag_embed(-(2**63))
except RuntimeError as e:
    print("diag_embed:", e)
try:
    F.pad(x, (2**63 - 1, 2**63 - 1))
except RuntimeError as e:
    print("pad:", e)
wide = torch.empty(0, 2**62)
try:
    torch.cat([wide, wide, wide, wide], 1)
except RuntimeError as e:
    print("cat:", e)

print(F.pixel_unshuffle(torch.zeros(0, 1, 2, 2), 2).shape)
volume = torch.arange(16).view(1, 4, 1, 2, 2).permute(0, 4, 1, 2, 3)
print(torch.equal(F.pixel_shuffle(volume, 2), F.pixel_shuffle(volume.contiguous(), 2)))

ragged = torch.zeros(6, dtype=torch.uint8)[:4].view(torch.int32)
print(ragged.slice_scatter(ragged + 7))
# Of two elements in one cell, the last in row-major order stays.
src = torch.arange(6).view(3, 2)
print(torch.zeros(5, dtype=torch.int64).as_strided_scatter(src, (3, 2), (1, 2)))

print(torch.linspace(-3e38, 3e38, 3))
print(torch.linspace(0, 1, 65537, dtype=torch.float16)[::16384])
print(torch.linspace(2**62, 2**63 - 1, 2, dtype=torch.int64))

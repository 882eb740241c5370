# LibTorch's first write changes the source, and its pass that conjugates changes it back. From a
# clone of the source, it gives the engine's answer.
import torch

cells = torch.zeros(2, dtype=torch.complex64)
target = cells.conj()
target.eq_(target)
target.copy_(cells.as_strided((2,), (0,)).imag)

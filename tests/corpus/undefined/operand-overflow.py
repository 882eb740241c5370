# The offset of a view of a far-off empty tensor wraps.
import torch

far = torch.empty_strided((8, 0), (2**62, 1))
assert far[4].storage_offset() == 0

# The result is a complex32 tensor, which the backend reports and does not keep.
import torch

try:
    torch.view_as_complex(torch.zeros(2, dtype=torch.float16))
    raise AssertionError("the dtype is one of the twelve")
except Exception as e:
    assert str(e) == "ComplexHalf"

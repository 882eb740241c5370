import torch
import torch.nn.functional as F
from torch import ones

x = torch.arange(6, dtype=torch.float32).view(2, -1)
rows, columns = x.shape
y = F.pad(x.T[1:, None, ::2], (1, 0)) * 2.5 - ones(1)
y[..., 0] += 1_0 // 3 % 0x2 << 1
items = [1, (2.0, "é\n"), *x.stride(), 2j, None]
items[0] = -(2**63) + 1
print(f"{rows = } {y!r} {{}}", items[::-1], sep="|")
assert len(items) > 2 and not (1 in items[:1] or x is y), "no"
try:
    x.view(4)
except (IndexError, RuntimeError) as e:
    print(type(e).__name__, e)
else:
    raise ValueError("unreached")
print(int(" 12"), float("1e3"), complex(1, 2), x.topk(2).values.tolist(), x[x > 1], x @ x.mT)

"""PyTorch, with a wrong answer from every op that is not a factory, in the way that argv names."""

import argparse
import sys
from pathlib import Path

import torch

sys.path.append(str(Path(__file__).parents[2] / "oracle/adapters"))

from adapter_kit import serve  # noqa: E402
from pytorch_adapter import TorchWithStorage  # noqa: E402

SCAFFOLDING = ("tensor", "zeros", "arange", "permute", "expand")


class Wrong(TorchWithStorage):
    def call(self, step, args, kwargs):
        if step["op"] in SCAFFOLDING:
            return super().call(step, args, kwargs)
        try:
            result = super().call(step, args, kwargs)
        except Exception as error:
            raise type(error)("no") if sys.argv[1] == "errors" else error from None
        for tensor in result if isinstance(result, (tuple, list)) else [result]:
            if sys.argv[1] == "values" and self.is_tensor(tensor):
                self.write_storage(tensor, b"\x3d" * tensor.untyped_storage().nbytes())
        return result


torch.set_num_threads(1)
serve(lambda: Wrong(torch, argparse.Namespace(mode="eager", device=None, module="torch")))

# Crashes: the quotient does not fit, and the processor traps.
import torch

torch.tensor([-(2**63)]).div(-1, rounding_mode="trunc")

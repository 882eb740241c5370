"""What `stridecheck check` does for view ops, written as one would with Hypothesis.

Programs have the same lengths. Each step runs on two tensors, which are then compared, though here
both are PyTorch's, no call raises, and earlier results are not watched.
"""

import time

import torch
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st


def dim(draw, x):
    return draw(st.integers(0, x.dim() - 1))


def narrow(draw, x):
    along = dim(draw, x)
    start = draw(st.integers(0, x.size(along) - 1))
    return along, start, draw(st.integers(1, x.size(along) - start))


def select(draw, x):
    along = dim(draw, x)
    return along, draw(st.integers(0, x.size(along) - 1))


def unfold(draw, x):
    along = dim(draw, x)
    return along, draw(st.integers(1, x.size(along))), draw(st.integers(1, 3))


def diagonal(draw, x):
    return 0, *draw(st.permutations(range(x.dim())))[:2]


def expand(draw, x):
    return ([draw(st.integers(1, 3)) if size == 1 else size for size in x.shape],)


ARGUMENTS = {
    "permute": lambda draw, x: (draw(st.permutations(range(x.dim()))),),
    "transpose": lambda draw, x: (dim(draw, x), dim(draw, x)),
    "movedim": lambda draw, x: (dim(draw, x), dim(draw, x)),
    "squeeze": lambda draw, x: (dim(draw, x),),
    "unsqueeze": lambda draw, x: (draw(st.integers(0, x.dim())),),
    "flatten": lambda draw, x: (dim(draw, x),),
    "reshape": lambda draw, x: (draw(st.permutations(x.shape)),),
    "narrow": narrow,
    "select": select,
    "unfold": unfold,
    "diagonal": diagonal,
    "expand": expand,
}


def layout(x):
    return x.shape, x.stride(), x.storage_offset(), x.is_contiguous()


def steps_per_second(programs):
    steps = 0

    @seed(1)
    @settings(
        max_examples=programs, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(st.data())
    def views_agree(data):
        nonlocal steps
        shape = torch.Size(data.draw(st.lists(st.integers(1, 4), min_size=2, max_size=4)))
        pairs = [[torch.arange(shape.numel()).view(shape) for _ in range(2)]]
        for _ in range(data.draw(st.integers(4, 28))):
            pair = pairs[data.draw(st.integers(0, len(pairs) - 1))]
            name = data.draw(st.sampled_from(list(ARGUMENTS)))
            arguments = ARGUMENTS[name](data.draw, pair[0])
            expected, actual = (getattr(x, name)(*arguments) for x in pair)
            assert layout(expected) == layout(actual) and torch.equal(expected, actual)
            if 2 <= expected.dim() <= 6:
                pairs.append([expected, actual])
            steps += 1

    start = time.process_time()
    views_agree()
    return steps / (time.process_time() - start)

"""Times NumPy's copies for numpy_peer.cpp, which holds the other end of standard input."""

import functools
import json
import socket
import struct
import time

import numpy as np


@functools.lru_cache(maxsize=1)
def arrays(dtype, sizes, strides):
    cells = np.ones(1 + sum((size - 1) * stride for size, stride in zip(sizes, strides)), dtype)
    in_bytes = [stride * cells.itemsize for stride in strides]
    return np.ones(sizes, dtype), np.lib.stride_tricks.as_strided(cells, sizes, in_bytes)


def seconds_for(dtype, sizes, strides, allocates, calls):
    target, source = arrays(dtype, tuple(sizes), tuple(strides))
    start = time.thread_time()
    for _ in range(calls):
        np.ascontiguousarray(source) if allocates else np.copyto(target, source)
    return time.thread_time() - start


with socket.socket(fileno=0) as channel:
    while request := channel.recv(4096):
        channel.send(struct.pack("d", seconds_for(*json.loads(request))))

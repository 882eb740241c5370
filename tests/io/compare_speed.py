"""Times strided::io beside NumPy, safetensors and PyTorch: python compare_speed.py IO_DRIVER.

Each figure is the best of several rounds, with the file in the page cache and a new file to save.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from conftest import Engine
from safetensors.torch import load_file, save_file

PEERS = {
    ".npy": (np.load, lambda value, path: np.save(path, value)),
    ".safetensors": (load_file, save_file),
    ".pt": (torch.load, torch.save),
}
INPUTS = {
    "1 x 4 KiB": (1, 1 << 10),
    "1 x 256 MiB": (1, 1 << 26),
    "2000 x 1 KiB": (2000, 1 << 8),
    "64 x 4 MiB": (64, 1 << 20),
}


def time_peer(source, target):
    load, save = PEERS[source.suffix]
    start = time.perf_counter()
    value = load(source)
    loaded = time.perf_counter()
    save(value, target)
    return loaded - start, time.perf_counter() - loaded


def best(measure, source, rounds):
    target = source.with_stem("copy")
    times = []
    for _ in range(rounds):
        times.append(measure(source, target))
        target.unlink()
    return [1000 * min(column) for column in zip(*times)]


def main():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.argv[1]], **pipes) as driver,
        tempfile.TemporaryDirectory() as folder,
    ):
        engine = Engine(driver)
        print("| File | Tensors | Load, ms | Peer | Save, ms | Peer |\n|---|---|--:|--:|--:|--:|")
        for suffix, (_, save) in PEERS.items():
            for label, (count, size) in INPUTS.items():
                if suffix == ".npy" and count > 1:
                    continue
                tensors = {f"layers.{i}.weight": torch.rand(size) for i in range(count)}
                source = Path(folder, "source" + suffix)
                save(tensors["layers.0.weight"].numpy() if suffix == ".npy" else tensors, source)
                rounds = 50 if count * size < 10_000 else 4
                ours = best(lambda *paths: eval(engine.ask(*paths)), source, rounds)
                peer = best(time_peer, source, rounds)
                source.unlink()
                figures = " | ".join(f"{ms:.3g}" for pair in zip(ours, peer) for ms in pair)
                print(f"| {suffix} | {label} | {figures} |")


if __name__ == "__main__":
    main()

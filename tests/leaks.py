"""Looks for a text in what Retake wrote, also inside its Zstandard frames."""

import ctypes
import re
from pathlib import Path

ZSTD = ctypes.CDLL("libzstd.so.1")
ZSTD.ZSTD_findFrameCompressedSize.restype = ZSTD.ZSTD_decompress.restype = ctypes.c_ssize_t


def contents(file):
    data = file.read_bytes()
    yield data
    out = ctypes.create_string_buffer(1 << 22)
    for start in re.finditer(rb"\x28\xb5\x2f\xfd", data):
        frame = data[start.start():]
        size = max(0, ZSTD.ZSTD_findFrameCompressedSize(frame, ctypes.c_size_t(len(frame))))
        yield out[:max(0, ZSTD.ZSTD_decompress(out, ctypes.c_size_t(len(out)), frame, ctypes.c_size_t(size)))]


def files_with(text, *paths):
    """The names of the files, among these and below them, that hold the text."""
    assert all(Path(path).exists() for path in paths)
    files = [file for path in map(Path, paths) for file in [path, *path.rglob("*")] if file.is_file()]
    return sorted(file.name for file in files if any(text.encode() in part for part in contents(file)))

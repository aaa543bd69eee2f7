"""Reads the colours of a recorded run's pictures."""

import itertools
import struct
import zlib

NAMES = {b"\xff\0\0": "red", b"\0\xff\0": "lime", b"\0\0\xff": "blue", b"\xff\xff\0": "yellow", b"\0\0\0": "black",
         b"\xff\xff\xff": "white"}


def paeth(left, above, corner):
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


def unfilter(kind, line, above, step):
    if kind == 0 or (kind == 2 and not any(line)):
        return above if kind else line
    row = bytearray(line)
    for at, up in enumerate(above):
        left, corner = (row[at - step], above[at - step]) if at >= step else (0, 0)
        row[at] = (row[at] + (paeth(left, up, corner) if kind == 4 else (left, up, (left + up) // 2)[kind - 1])) % 256
    return bytes(row)


def runs(colours):
    return [(colour, len(list(same))) for colour, same in itertools.groupby(colours)]


class Picture:
    """An 8-bit RGB or RGBA PNG. A colour is its name in CSS, or its hex digits."""

    def __init__(self, png):
        self.width, self.height, _, colour_type = struct.unpack(">IIBB", png[16:26])
        self.step = {2: 3, 6: 4}[colour_type]
        packed, at = b"", 8
        while at < len(png):
            size, kind = struct.unpack(">I4s", png[at:at + 8])
            packed += png[at + 8:at + 8 + size] if kind == b"IDAT" else b""
            at += size + 12
        data, stride = zlib.decompress(packed), self.width * self.step + 1
        self.rows, row = [], bytes(stride - 1)
        for start in range(0, len(data), stride):
            row = unfilter(data[start], data[start + 1:start + stride], row, self.step)
            self.rows.append(row)

    def at(self, x, y):
        colour = self.rows[y][x * self.step:][:3]
        return NAMES.get(colour, colour.hex())

    def down(self, x):
        """The colours of a column from the top, each with its length."""
        return runs(self.at(x, y) for y in range(self.height))

    def across(self, y):
        return runs(self.at(x, y) for x in range(self.width))


def pictures_of(retake, folder):
    """The picture of each step of run.retake, the launch's first."""
    retake("export", "run.retake", "-o", "pictures")
    return [Picture(path.read_bytes()) for path in sorted((folder / "pictures").glob("*.png"))]

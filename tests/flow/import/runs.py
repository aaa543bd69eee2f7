"""Makes the parts of other tools' files, and reads what an import wrote."""

import base64
import json
import struct
import zlib
from types import SimpleNamespace

import yaml

START = "http://localhost:3000/"


def png(width, height, shade=0):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = (b"\0" + bytes([shade]) * width) * height
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def webp_header(width, height):
    """The start of a lossless WebP image, which is as much as gives its size."""
    body = b"\x2f" + struct.pack("<I", (width - 1) | (height - 1) << 14) + bytes(11)
    return b"RIFF" + struct.pack("<I", len(body) + 12) + b"WEBPVP8L" + struct.pack("<I", len(body)) + body


def b64(data):
    return base64.b64encode(data).decode()


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def import_run(retake, folder, content, *arguments):
    """Imports bytes, text or a JSON value. Returns the flow, the report and the saved pictures."""
    if not isinstance(content, (str, bytes)):
        content = json.dumps(content, indent=1)
    (folder / "input").write_bytes(content.encode() if isinstance(content, str) else content)
    report = json.loads(retake("import", "input", "-o", "run.yaml", "--json", *arguments).stdout)
    text = (folder / "run.yaml").read_text()
    flow = yaml.safe_load(text)
    return SimpleNamespace(text=text, flow=flow, steps=flow["steps"], viewport=flow["viewport"], report=report,
                           problems={problem["place"]: problem["message"] for problem in report["problems"]},
                           seen={path.name: path.read_bytes() for path in folder.glob("run.seen/*")})

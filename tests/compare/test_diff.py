"""retake diff, on files that this test encodes itself."""

import json
import random
import struct
import zlib

import pytest


def chunk(kind, data=b""):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def one_chunk(pixels):
    return chunk(b"IDAT", pixels)


def png(rows, width=2, depth=8, color=2, extra=b"", height=None, interlace=0, filter_type=b"\0", level=6,
        wrap=one_chunk):
    header = struct.pack(">IIBBBBB", width, height or len(rows), depth, color, 0, 0, interlace)
    pixels = zlib.compress(b"".join(filter_type + bytes(row) for row in rows), level)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + extra + wrap(pixels) + chunk(b"IEND")


BLACK_WHITE = png([[0, 0, 0, 255, 255, 255]])
WHITE = png([[255] * 6])


@pytest.fixture
def files(tmp_path):
    def write(**contents):
        for name, content in contents.items():
            path = tmp_path / (name.replace("_", "/") + ".png")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    return write


@pytest.mark.parametrize("other", [
    png([[0b01000000]], depth=1, color=0),
    png([[0, 0, 255, 255]], depth=16, color=0),
    png([[0, 255, 255, 255]], color=4),
    png([[0] * 6 + [255] * 10], depth=16, color=6),
    png([[0b00010000]], depth=2, color=3, extra=chunk(b"PLTE", bytes([0, 0, 0, 255, 255, 255]))),
    png([[0, 0, 0], [255, 255, 255]], height=1, interlace=1),
    png([[0, 0, 0, 255, 255, 255]], extra=chunk(b"gAMA", struct.pack(">I", 100000)) + chunk(b"tEXt", b"a\0b") * 2000),
    BLACK_WHITE + b"trailing bytes",
    png([[0, 0, 0, 255, 255, 255]], wrap=lambda pixels: b"".join(
        one_chunk(b"") + one_chunk(bytes([byte])) for byte in pixels)),
    png([[0, 0, 0, 255, 255, 255]] * 3, height=1),
], ids=["1 bit", "16 bits", "grey and alpha", "16-bit alpha", "palette", "interlaced", "metadata", "trailer",
        "tiny chunks", "surplus rows"])
def test_any_encoding_of_a_picture_is_the_same(retake, files, other):
    files(a=BLACK_WHITE, b=other)
    assert retake("diff", "a.png", "b.png", "--exact").stdout == "The same\n"


# Screenshots have a decoder of their own. A suggested palette changes no pixel, but sends the file to libspng.
@pytest.mark.parametrize("width, height", [(1, 30000), (7, 300), (300, 200), (30000, 6)])
@pytest.mark.parametrize("color, channels", [(2, 3), (6, 4)], ids=["RGB", "RGBA"])
@pytest.mark.parametrize("level", [0, 9])
def test_both_decoders_agree_on_every_filter(retake, files, width, height, color, channels, level):
    chance = random.Random(1)
    rows = [[y % 5, *chance.choices([0, 1, 2, 128, 255], [9, 1, 1, 1, 1], k=width * channels)] for y in range(height)]
    form = {"width": width, "color": color, "filter_type": b"", "level": level}
    files(a=png(rows, **form), b=png(rows, **form, extra=chunk(b"PLTE", bytes(3))))
    assert retake("diff", "a.png", "b.png", "--exact").stdout == "The same\n"


@pytest.mark.parametrize("color, channels", [(2, 3), (6, 4)], ids=["RGB", "RGBA"])
@pytest.mark.parametrize("share_of_zeros", [0, 0.99])
def test_both_decoders_agree_on_paeth_in_busy_and_in_flat_pictures(retake, files, color, channels, share_of_zeros):
    chance = random.Random(1)
    rows = [[4, *(0 if chance.random() < share_of_zeros else chance.randrange(256) for _ in range(301 * channels))]
            for _ in range(200)]
    form = {"width": 301, "color": color, "filter_type": b""}
    files(a=png(rows, **form), b=png(rows, **form, extra=chunk(b"PLTE", bytes(3))))
    assert retake("diff", "a.png", "b.png", "--exact").stdout == "The same\n"


def test_a_transparent_color_is_not_opaque(retake, files):
    files(a=BLACK_WHITE, b=png([[0, 0, 0, 255, 255, 255]], extra=chunk(b"tRNS", bytes(6))))
    retake("diff", "a.png", "b.png", "--exact", status=1)


CORRUPT = "a damaged PNG: its pixels are missing or corrupt"


@pytest.mark.parametrize("content, message", [
    (b"", "empty"),
    (b"\xff\xd8\xff\xe0 a JPEG", "not a PNG"),
    (WHITE[:-12], "a damaged PNG: it is cut short"),
    (WHITE[:42] + b"?" + WHITE[43:], "a damaged PNG: the chunk at byte 33 fails its checksum"),
    (png([[255] * 6], height=9), CORRUPT),
    (png([[255] * 6], wrap=lambda pixels: b""), CORRUPT),
    (png([[255] * 6], wrap=lambda pixels: one_chunk(pixels[:2] + b"\xff" * 9)), CORRUPT),
    (png([[255] * 6], wrap=lambda pixels: one_chunk(pixels[:-4] + bytes(4))), CORRUPT),
    (png([[255] * 6], filter_type=b"\x09"), CORRUPT),
    (png([[255] * 2], color=0, height=9), "a damaged PNG: IDAT stream too short"),
    (png([[0]], width=60000, height=60000), "60000x60000 is past the limit of 150 megapixels"),
], ids=["empty", "JPEG", "cut", "flipped", "too few rows", "no rows", "bad deflate", "bad Adler-32", "bad filter",
        "too few grey rows", "huge"])
def test_a_bad_file_is_refused_by_name(retake, files, content, message):
    files(good=WHITE, bad=content)
    assert f"bad.png: {message}" in retake("diff", "good.png", "bad.png", status=2).stderr
    assert f"bad.png: {message}" in retake("diff", "bad.png", "good.png", status=2).stderr


def test_two_copies_of_a_cut_file_are_not_the_same(retake, files):
    files(a=WHITE[:-20], b=WHITE[:-20])
    assert "cut short" in retake("diff", "a.png", "b.png", status=2).stderr


def test_a_difference_is_worded_drawn_and_given_as_json(retake, root, tmp_path):
    pair = [root / f"tests/compare/rendered/{name}.png" for name in ("base.plain", "button-hue.gpu")]
    assert retake("diff", *pair, "-o", "out.png", status=1).stdout == "Different\n  recolored 109x38 at 44,160\n"
    assert struct.unpack(">II", (tmp_path / "out.png").read_bytes()[16:24]) == (1024, 720)
    [region] = json.loads(retake("diff", *pair, "--json", status=1).stdout)["regions"]
    assert (region["kind"], region["box"]["width"]) == ("REGION_KIND_RECOLORED", 109)
    assert region["rules"][0] == "no-edge"
    retake("diff", *pair, "--mask", "44, 160, 109, 38")


def test_an_inserted_row_of_pixels_is_one_region(retake, root):
    pair = [root / f"tests/compare/rendered/{name}.png" for name in ("base.plain", "row-inserted.gpu")]
    assert retake("diff", *pair, status=1).stdout.splitlines()[1:] == ["  added 1024x1 at 0,40"]


@pytest.mark.parametrize("arguments, message", [
    (["--mask", "1,2,3"], "X,Y,WIDTH,HEIGHT"),
    (["--mask", "1,2,x,4"], "X,Y,WIDTH,HEIGHT"),
    (["--mask", "1,2,nan,4"], "finite"),
    (["--color-limit", "300"], "from 0 to 255"),
    (["-o", "./a.png"], "would overwrite"),
])
def test_a_bad_option_is_refused(retake, files, arguments, message):
    files(a=WHITE, b=BLACK_WHITE)
    assert message in retake("diff", "a.png", "b.png", *arguments, status=2).stderr


def test_folders_are_compared_by_path(retake, files, tmp_path):
    files(a_same=WHITE, b_same=WHITE, a_deep_edited=WHITE, b_deep_edited=BLACK_WHITE, a_gone=WHITE, b_new=WHITE)
    assert retake("diff", "a", "b", "-o", "out", status=1).stdout.splitlines() == [
        "deep/edited.png: added 1x1 at 0,0", "gone.png: only in a", "new.png: only in b", "1 of 4 images the same"]
    assert [path.name for path in (tmp_path / "out").rglob("*.png")] == ["edited.png"]
    retake("diff", "a", "a")


def test_one_bad_file_in_a_folder_stops_no_other(retake, files):
    files(a_bad=WHITE, b_bad=b"x", a_good=WHITE, b_good=WHITE)
    bad, good = json.loads(retake("diff", "a", "b", "--json", status=2).stdout)["files"]
    assert (bad["error"], good["comparison"]["same"]) == ("b/bad.png: not a PNG", True)


def test_a_linked_folder_is_compared(retake, files, tmp_path):
    files(a_top=WHITE, b_top=WHITE, old_inner=WHITE, new_inner=BLACK_WHITE)
    (tmp_path / "a/more").symlink_to(tmp_path / "old")
    (tmp_path / "b/more").symlink_to(tmp_path / "new")
    (tmp_path / "new/back").symlink_to(tmp_path / "b")
    printed = retake("diff", "a", "b", status=1).stdout
    assert "more/inner.png: " in printed and "1 of 2 images the same" in printed


def test_no_picture_lands_on_an_image_of_the_folders(retake, files, tmp_path):
    files(a_home=WHITE, b_home=BLACK_WHITE, a_narrow_home=WHITE, b_narrow_home=WHITE)
    assert "would overwrite b/narrow/home.png" in retake("diff", "a", "b", "-o", "b/narrow", status=2).stderr
    assert (tmp_path / "b/narrow/home.png").read_bytes() == WHITE


def test_folders_without_images_are_not_a_pass(retake, tmp_path):
    (tmp_path / "a").mkdir()
    assert "holds a PNG" in retake("diff", "a", "a", status=2).stderr
    assert "No such file" in retake("diff", "a", "missing", status=2).stderr

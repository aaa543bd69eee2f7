"""Checks a picture against a golden file."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from retake.errors import GoldenMismatch, refusals
from retake.v1.comparison_pb2 import Comparison, RegionKind
from retake.v1.geometry_pb2 import Rect
from retake.v1.replay_service_pb2 import CompareImagesRequest, ImageSource

if TYPE_CHECKING:
    from retake.client import Client

MOST_REGIONS_NAMED = 5
ADVICE = "To approve it, run again with RETAKE_APPROVE=1."


def check_golden(client: Client, png: bytes, golden: Path, *, exact: bool,
                 masks: Sequence[tuple[int, int, int, int]], approve: bool) -> None:
    """Where the picture fails, it and its difference are left beside the golden."""
    __tracebackhide__ = True
    stem = golden.name.removesuffix(".png")
    golden, actual, difference = (golden.with_name(f"{stem}{kind}.png") for kind in ("", ".actual", ".difference"))
    actual.unlink(missing_ok=True)
    difference.unlink(missing_ok=True)
    verdict = None
    if golden.exists():
        expected = golden.read_bytes()
        if expected == png:
            return
        request = CompareImagesRequest(
            expected=ImageSource(data=expected), actual=ImageSource(data=png), exact=exact, draw_difference=not approve,
            masks=[Rect(x=x, y=y, width=width, height=height) for x, y, width, height in masks])
        with refusals():
            verdict = client.replay_service.CompareImages(request, metadata=client.metadata)
        if verdict.comparison.same:
            return

    golden.parent.mkdir(parents=True, exist_ok=True)
    (golden if approve else actual).write_bytes(png)
    if approve:
        return
    if verdict is None:
        raise GoldenMismatch(f"There is no golden {golden} yet. See {actual}. {ADVICE}")
    difference.write_bytes(verdict.difference)
    message = f"The picture differs from {golden}: {_describe(verdict.comparison)}. See {difference}. {ADVICE}"
    raise GoldenMismatch(message, verdict.comparison)


def _describe(comparison: Comparison) -> str:
    was, now = (f"{size.width}x{size.height}" for size in (comparison.expected_size, comparison.actual_size))
    parts = [] if was == now else [f"the size was {was} and is {now}"]
    for region in comparison.regions[:MOST_REGIONS_NAMED]:
        kind, box = RegionKind.Name(region.kind).removeprefix("REGION_KIND_").lower(), region.box
        parts.append(f"{kind} at {box.x:g},{box.y:g} ({box.width:g}x{box.height:g})")
    if len(comparison.regions) > MOST_REGIONS_NAMED:
        parts.append(f"and {len(comparison.regions) - MOST_REGIONS_NAMED} more")
    return ", ".join(parts)

"""What the client raises."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import grpc

from retake.v1.comparison_pb2 import Comparison
from retake.v1.step_pb2 import Step


class RetakeError(Exception):
    """The base of this package's errors."""


class Refused(RetakeError):
    """The service refused a call, or could not be reached."""

    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(f"{code.name}: {message}")
        self.code = code


class StepFailed(RetakeError):
    """An action ran and failed. `step` has its picture and its logs."""

    def __init__(self, step: Step) -> None:
        super().__init__(step.error.message)
        self.step = step


class GoldenMismatch(RetakeError, AssertionError):
    """A step's picture is not its golden. `comparison` is None if there is no golden yet."""

    def __init__(self, message: str, comparison: Comparison | None = None) -> None:
        super().__init__(message)
        self.comparison = comparison


@contextmanager
def refusals() -> Iterator[None]:
    """Turns gRPC's errors into Refused."""
    try:
        yield
    except grpc.RpcError as error:
        raise Refused(error.code(), error.details()) from None

"""A client for Retake.

    with retake.launch("http://localhost:3000") as page:
        step = page.click(450, 300)
        print(step.text)

Steps are retake.v1.Step messages. retake.v1 holds the whole generated API.
"""

from retake.client import Client, launch
from retake.errors import GoldenMismatch, Refused, RetakeError, StepFailed
from retake.page import Page

__all__ = ["Client", "GoldenMismatch", "Page", "Refused", "RetakeError", "StepFailed", "launch"]

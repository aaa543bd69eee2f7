"""The connection to a service."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import grpc

from retake.errors import refusals
from retake.page import Page
from retake.private_service import private_service
from retake.v1.browser_service_pb2 import PictureOptions
from retake.v1.browser_service_pb2_grpc import BrowserServiceStub
from retake.v1.replay_service_pb2 import (FetchTranscriptRequest, InspectRequest, InspectResponse, ReadBlobRequest,
                                          ReplayRequest, TakeOverRequest)
from retake.v1.replay_service_pb2_grpc import ReplayServiceStub
from retake.v1.results_pb2 import RunResult

LARGEST_REPLY = 2**31 - 1


class Client:
    """Connects to the service at `address`, or else at RETAKE_ADDRESS, or else starts a private one.

    `token` defaults to RETAKE_TOKEN. `tls` is True for the system's authorities, or the path of a PEM file.
    `serve_arguments`, such as ["--dir", "runs"], are for a private service.
    `picture` holds the fields of retake.v1.PictureOptions, such as {"format": "PICTURE_FORMAT_WEBP"}.
    """

    def __init__(self, address: str | None = None, *, token: str | None = None, tls: bool | str | Path = False,
                 serve_arguments: Sequence[str] = (), picture: dict[str, Any] | None = None) -> None:
        self.picture = PictureOptions(**{"max_reply_bytes": LARGEST_REPLY, **(picture or {})})
        token = (token or os.environ.get("RETAKE_TOKEN") or "").strip()
        self.metadata = [("authorization", f"Bearer {token}")] if token else []
        options = [("grpc.max_receive_message_length", LARGEST_REPLY)]
        with ExitStack() as stack:
            address = address or os.environ.get("RETAKE_ADDRESS") or stack.enter_context(
                private_service(serve_arguments))
            if tls:
                authorities = None if tls is True else Path(tls).read_bytes()
                channel = grpc.secure_channel(address, grpc.ssl_channel_credentials(authorities), options)
            else:
                channel = grpc.insecure_channel(address, options)
            stack.enter_context(channel)
            self._resources = stack.pop_all()
        self.browser_service = BrowserServiceStub(channel)
        self.replay_service = ReplayServiceStub(channel)

    def page(self) -> Page:
        """A page with no browser yet, for a model that will call launch itself."""
        return Page(self)

    def launch(self, url: str, **settings: Any) -> Page:
        """Opens a session. The arguments are those of Page.launch."""
        return _launched(Page(self), url, settings)

    def take_over(self, name: str, step: int = 0, *, live: bool = False, offline: bool = False,
                  secrets: Sequence[str] = ()) -> Page:
        """Replays a transcript up to `step`, by default as far as it can, and goes on from there.

        `secrets` are those that the run entered, in their order. Only an offline run can do without them.
        """
        request = TakeOverRequest(name=name, step=step, live=live, offline=offline, secrets=secrets,
                                  picture=self.picture)
        with refusals():
            reply = self.replay_service.TakeOver(request, metadata=self.metadata)
        page = Page(self)
        page.session_id, page.step, page.replayed = reply.session_id, reply.step, reply.run
        return page

    def replay(self, name: str, **options: Any) -> RunResult:
        """Replays a transcript, and returns the verdict. `options` are fields of retake.v1.ReplayRequest."""
        with refusals():
            *steps, last = self.replay_service.Replay(ReplayRequest(name=name, **options), metadata=self.metadata)
        last.run.steps.extend(news.step for news in steps)
        return last.run

    def inspect(self, name: str, step: int = 0, *, evaluate: str | None = None,
                outline: bool | dict[str, Any] = False, request: int | None = None,
                secrets: Sequence[str] = ()) -> InspectResponse:
        """Asks about a run, offline: a script or an outline of the page as it stood after `step`, or a request.

        `outline` may hold the fields of retake.v1.ReadOutline. With no question, the answer tells of the step or run.
        """
        if (evaluate is not None) + (outline is not False) + (request is not None) > 1:
            raise TypeError("give one of evaluate=, outline= and request=")
        question = InspectRequest(name=name, step=step, request=request, secrets=secrets,
                                  evaluate=None if evaluate is None else {"script": evaluate},
                                  outline=None if outline is False else {} if outline is True else outline)
        with refusals():
            return self.replay_service.Inspect(question, metadata=self.metadata)

    def read_blob(self, name: str, blob_id: str) -> bytes:
        """A picture, a download or a request's body that a transcript holds."""
        with refusals():
            chunks = self.replay_service.ReadBlob(ReadBlobRequest(name=name, blob_id=blob_id), metadata=self.metadata)
            return b"".join(chunk.data for chunk in chunks)

    def fetch(self, name: str) -> bytes:
        """A transcript's file. A session's id names its transcript."""
        with refusals():
            chunks = self.replay_service.FetchTranscript(FetchTranscriptRequest(name=name), metadata=self.metadata)
            return b"".join(chunk.data for chunk in chunks)

    def close(self) -> None:
        """Disconnects, and stops a private service."""
        self._resources.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def launch(url: str, *, address: str | None = None, **settings: Any) -> Page:
    """Opens a session through a Client of its own, which closes with the page."""
    return _launched(Page(Client(address), owns_client=True), url, settings)


def _launched(page: Page, url: str, settings: dict[str, Any]) -> Page:
    with ExitStack() as on_failure:
        on_failure.enter_context(page)
        page.launch(url, **settings)
        on_failure.pop_all()
    return page

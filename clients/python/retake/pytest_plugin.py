"""Fixtures for pytest, which finds them wherever this package is installed."""

from __future__ import annotations

from collections.abc import Iterator

import pytest

from retake.client import Client
from retake.page import Page


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--retake-approve", action="store_true", help="make the pictures that differ the goldens")
    parser.addini("retake_serve_arguments", "more arguments for the private `retake serve`", type="args")


@pytest.fixture(scope="session")
def retake_client(pytestconfig: pytest.Config) -> Iterator[Client]:
    """The service at RETAKE_ADDRESS, or else a private one for the whole run."""
    with Client(serve_arguments=pytestconfig.getini("retake_serve_arguments")) as client:
        yield client


@pytest.fixture
def retake_page(retake_client: Client, request: pytest.FixtureRequest) -> Iterator[Page]:
    """A page to launch, which is steady. In test_cart.py, `check("empty")` uses goldens/test_cart/empty.png."""
    with retake_client.page() as page:
        page.steady = True
        page.goldens = request.path.parent / "goldens" / request.path.stem
        page.approves = page.approves or request.config.getoption("retake_approve")
        yield page

"""Small helpers for the card's tests."""

import http.client
from urllib.parse import urlsplit


def fetch(url, method="GET", body=None, headers=None, context=None):
    """Sends the path exactly as it is given. Returns the response, with its body as `data`."""
    parts = urlsplit(url)
    connection = (http.client.HTTPSConnection(parts.netloc, context=context, timeout=60) if context
                  else http.client.HTTPConnection(parts.netloc, timeout=60))
    connection.request(method, url.split(parts.netloc, 1)[1], body, headers or {})
    response = connection.getresponse()
    response.data = response.read()
    connection.close()
    return response


def sees(text):
    return {"wait_for": {"text": text}}


def has(selector):
    return {"wait_for": {"selector": selector}}


def lacks(selector):
    return {"wait_for": {"selector": selector, "hidden": True}}


def click(selector):
    return {"click": {"selector": selector}}


def measure(selector):
    """A step whose picture is of this element. `box` reads its place."""
    return {"screenshot": {"selector": selector}}


def box(step):
    return {"x": 0, "y": 0, **step["screenshot"]["area"]}

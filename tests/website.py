"""A loopback site for one test: its own files, and the awkward endpoints that real sites have."""

import base64
import gzip
import hashlib
import mimetypes
import random
import ssl
import struct
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

# say() logs a line and shows it, so that the pictures depend on all that a test asserts. `.big` covers 100,25.
PRELUDE = """<!doctype html><meta charset=utf-8>
<style>body { margin: 0; font: 16px sans-serif } .big { display: block; width: 200px; height: 50px }
html::after { content: attr(data-said); white-space: pre; position: fixed; left: 400px; top: 0; pointer-events: none }
</style><script>function say(...words) {
  console.log(...words);
  document.documentElement.dataset.said = `${document.documentElement.dataset.said ?? ''}${words.join(' ')}\\n`;
}</script>"""


class Website(ThreadingHTTPServer):
    """Any URL takes ?delay=MS and ?jitter=MS. In a file, OTHER is this server under another site's name.

    A file may also be a function, which answers the Handler that it is given. `heard` has every request's Handler.
    """

    request_queue_size = 128

    def __init__(self, files, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        self.files = files
        self.connections = 0
        self.visits = []
        self.heard = []
        self.released = threading.Event()
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *exception):
        self.stopped.set()
        self.released.set()
        self.shutdown()
        self.server_close()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def handle_error(self, request, address):
        """Browsers hang up in the middle of responses."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.query = dict(parse_qsl(url.query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.visits.append(url.path)
        self.server.heard.append(self)
        time.sleep((int(self.query.get("delay", 0)) + random.random() * int(self.query.get("jitter", 0))) / 1000)
        if url.path in self.server.files:
            self.serve_file(url.path)
        elif url.path.startswith("/api/"):
            getattr(self, url.path.split("/")[2])()
        else:
            self.reply("not found", 404)

    do_POST = do_PUT = do_GET

    def do_OPTIONS(self):
        self.reply("", 204, {"Access-Control-Allow-Headers": "*", "Access-Control-Allow-Methods": "*"})

    def serve_file(self, path):
        content = self.server.files[path]
        if callable(content):
            return content(self)
        content, headers = content if isinstance(content, tuple) else (content, {})
        kind = mimetypes.guess_type(path)[0] or "text/html"
        if isinstance(content, str):
            content = (PRELUDE if kind == "text/html" else "") + content
            content = content.replace("OTHER", f"http://localhost:{self.server.server_port}")
        self.reply(content, headers={"Content-Type": kind, **headers})

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "text/plain", "Access-Control-Allow-Origin": "*", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def reply(self, body, status=200, headers=None):
        body = body.encode() if isinstance(body, str) else body
        self.begin(status, {"Content-Length": len(body), **(headers or {})})
        self.wfile.write(body)

    def echo(self):
        self.reply(self.body or self.query.get("text", ""))

    def header(self):
        self.reply(self.headers.get(self.query["name"], "none"))

    def unique(self):
        self.reply(str(uuid.uuid4()))

    def count(self):
        self.reply(str(self.server.visits.count("/api/count")))

    def status(self):
        self.reply("", int(self.query["code"]))

    def redirect(self):
        cookie = {"Set-Cookie": self.query["cookie"]} if "cookie" in self.query else {}
        self.reply("", int(self.query.get("code", 302)), {"Location": self.query["to"], **cookie})

    def tagged(self):
        known = self.headers.get("If-None-Match") == '"1"'
        self.reply("" if known else "tagged", 304 if known else 200, {"ETag": '"1"', "Cache-Control": "no-cache"})

    def packed(self):
        self.reply(gzip.compress(b"unpacked"), headers={"Content-Encoding": "gzip"})

    def attachment(self):
        self.reply("a,b\n", headers={"Content-Disposition": 'attachment; filename="orders.csv"'})

    def drop(self):
        self.connection.close()

    def hold(self):
        self.server.released.wait()
        self.reply("released")

    def release(self):
        self.server.released.set()
        self.reply("releasing")

    def events(self):
        self.begin(200, {"Content-Type": "text/event-stream"})
        self.wfile.write(f"data: one\n\nevent: named\nid: 7\ndata: two\ndata: {uuid.uuid4()}\n\n".encode())
        self.server.stopped.wait()

    def pieces(self):
        self.begin(200, {"Content-Type": "application/x-ndjson"})
        for word in ["one", "two", "three"]:
            self.wfile.write(f"{word}\n".encode())
            time.sleep(0.02)
        if "endless" in self.query:
            self.server.stopped.wait()

    def accept_socket(self):
        key = self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        self.protocol_version = "HTTP/1.1"
        self.begin(101, {"Upgrade": "websocket", "Connection": "Upgrade",
                         "Sec-WebSocket-Accept": base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()})

    def push(self, text):
        self.wfile.write(bytes([0x81, len(text)]) + text.encode())

    def receive(self):
        """The first byte and the payload of a short frame."""
        kind, size, mask = struct.unpack("BB4s", self.rfile.read(6))
        return kind, bytes(byte ^ mask[at % 4] for at, byte in enumerate(self.rfile.read(size & 127)))

    def socket(self):
        """Greets, and then returns each short message. `bye` is answered by closing."""
        self.accept_socket()
        self.push("hello")
        while True:
            kind, message = self.receive()
            if kind == 0x88:
                return
            self.wfile.write(b"\x88\x06\x0f\xa0done" if message == b"bye" else bytes([kind, len(message)]) + message)

    def log_message(self, *arguments):
        pass

"""The site that the service's tests visit."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

# A click anywhere counts, and is logged with the page's query, so that a test can tell sessions apart.
COUNTER = """<!doctype html><title>Counter</title><link rel=icon href=data:,>
<body style="margin:0;height:3000px;font:40px sans-serif"><input style="font:inherit"><p id=count>0</p>
<script>
  const who = location.search.slice(1) || 'click';
  let clicks = 0;
  addEventListener('click', () => console.log(`${who} ${count.textContent = ++clicks}`));
  addEventListener('change', event => console.log('typed ' + event.target.value));
  addEventListener('scrollend', () => console.log('at ' + scrollY));
  addEventListener('keydown', event => event.key === 'F2' &&
      fetch('/visits').then(reply => reply.text()).then(console.log, () => console.log('no answer')));
  console.log('hello');
</script>"""

# Random pixels do not compress: at 1600x1200 their PNG passes 4 MiB.
NOISE = """<!doctype html><link rel=icon href=data:,><body style=margin:0><canvas style=display:block></canvas><script>
  const canvas = Object.assign(document.querySelector('canvas'), {width: innerWidth, height: innerHeight});
  const image = new ImageData(innerWidth, innerHeight), pixels = new Uint32Array(image.data.buffer);
  for (let i = 0, x = 1; i < pixels.length; i++) {
    x ^= x << 13; x ^= x >>> 17; x ^= x << 5;
    pixels[i] = x | 0xff000000;
  }
  canvas.getContext('2d').putImageData(image, 0, 0);
</script>"""


class Site(ThreadingHTTPServer):
    """/held answers once `release` is set, /redirect?to= redirects, and /page?html= is that page."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.visits = []
        self.holding = threading.Event()
        self.release = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *exception):
        self.release.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """Tests kill browsers in the middle of their requests."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        self.server.visits.append(url.path)
        if url.path == "/held":
            self.server.holding.set()
            self.server.release.wait()
        body = {"/noise": NOISE, "/page": query.get("html"),
                "/visits": f"visit {self.server.visits.count('/visits')}"}.get(url.path, COUNTER).encode()
        self.send_response(302 if url.path == "/redirect" else 200)
        if url.path == "/redirect":
            self.send_header("Location", query["to"])
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass

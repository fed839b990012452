"""A phone's way to the site, which a test can cut for pages and the service worker alike."""

import threading
from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from support.clock import browser_clock

GOOD, NONE, HANGS, BAD_GATEWAY, LOSES_ANSWERS = "good", "none", "hangs", "bad gateway", "loses answers"


class Signal(ThreadingHTTPServer):
    """Passes every request to one site on loopback, whatever address it names, while `state` lets it."""

    request_queue_size = 128

    def __init__(self, site_url):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.site, self.state, self.ended = urlsplit(site_url).netloc, GOOD, threading.Event()
        self.url = f"http://localhost:{self.server_port}"
        self.passed = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.state = NONE
        self.ended.set()
        self.shutdown()
        self.server_close()


class _Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        with suppress(ConnectionError):
            self._relay(self.server.state)

    do_POST = do_GET

    def _relay(self, state):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if state == HANGS:
            self.server.ended.wait()
        elif state == BAD_GATEWAY:
            self.send_error(502)
        elif state != NONE:
            path = urlsplit(self.path)._replace(scheme="", netloc="").geturl()
            site = HTTPConnection(self.server.site)
            site.request(self.command, path, body, dict(self.headers))
            answer = site.getresponse()
            content = answer.read()
            site.close()
            self.server.passed.append(f"{self.command} {path}")
            if state == GOOD:
                self._answer(answer, content)

    def _answer(self, answer, content):
        if self.headers["Service-Worker"]:  # Playwright's own scripts reach only pages.
            content = browser_clock().encode() + content
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            self.send_header(name, len(content) if name == "Content-Length" else value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *message):
        pass

"""A made-up web site on the loopback interface. Names resolve by a table, and no other socket is opened."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mealplanner.imports import fetching

PUBLIC = "100.128.0.1"  # only ever compared, never dialled


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path, (404, {}, b""))
        if callable(page):
            return page(self)
        status, headers, body = page
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class WebSite(ThreadingHTTPServer):
    def __init__(self, monkeypatch):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.names, self.dialled = {}, {"recipes.example": [PUBLIC]}, []
        monkeypatch.setattr(fetching, "resolve", self.resolve)
        monkeypatch.setattr(fetching, "connect", self.connect)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def resolve(self, host, port):
        if host not in self.names:
            raise socket.gaierror
        return self.names[host]

    def connect(self, address, port, seconds):
        self.dialled.append(address)
        return socket.create_connection(self.server_address, seconds)

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""

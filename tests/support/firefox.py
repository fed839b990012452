"""Drives the system's Firefox over WebDriver BiDi. Playwright needs its own build of Firefox."""

import json
import os
import re
import socket
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from support.browser import DESKTOP
from support.clock import browser_clock
from support.servers import HANG_GUARD, Process, wait_for

ESCAPE = "\ue00c"
# The first visible element that matches a selector and holds some words.
_FIND = """[...document.querySelectorAll(%s)]
  .find((each) => each.checkVisibility() && each.textContent.replace(/\\s+/g, " ").includes(%s))"""


def _offline(host, port):
    """No name is looked up, and all but loopback goes to a proxy that takes no calls."""
    return {
        "network.dns.disabled": True,
        "network.proxy.type": 1,
        "network.proxy.http": host,
        "network.proxy.http_port": port,
        "network.proxy.ssl": host,
        "network.proxy.ssl_port": port,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "dom.serviceWorkers.enabled": False,
    }


@contextmanager
def running_firefox(program, folder):
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        preferences = _offline(*dead_end.getsockname()).items()
        (folder / "user.js").write_text(
            "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences)
        )
        command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port=0"]
        process = Process(command, folder / "log", env=os.environ | {"HOME": str(folder)}).start()
        try:
            address = process.wait_until(lambda: re.search(r"BiDi listening on (\S+)\n", process.output()))[1]
            with connect(
                f"{address}/session", proxy=None, open_timeout=HANG_GUARD, ping_interval=None
            ) as connection:
                yield Firefox(connection)
        finally:
            process.kill()


class Firefox:
    """One tab. `errors` is what its pages have logged as errors."""

    def __init__(self, connection):
        self.connection, self.numbers, self.errors = connection, count(), []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._ask("script.addPreloadScript", functionDeclaration=f"() => {browser_clock()}")
        self.tab = self._ask("browsingContext.create", type="tab")["context"]
        self._ask("browsingContext.setViewport", context=self.tab, viewport=DESKTOP)

    def _ask(self, method, **parameters):
        number = next(self.numbers)
        self.connection.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self.connection.recv(HANG_GUARD))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def set_cookie(self, name, value, host):
        cookie = {"name": name, "value": {"type": "string", "value": value}, "domain": host}
        self._ask("storage.setCookie", cookie=cookie)

    def goto(self, url):
        self._ask("input.releaseActions", context=self.tab)
        self._ask("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, expression):
        answer = self._ask(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self.tab},
            awaitPromise=False,
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def _box(self, selector, words):
        return self.evaluate(f"{_FIND % (json.dumps(selector), json.dumps(words))}?.getBoundingClientRect()")

    def find(self, selector, words=""):
        """Waits for the element, and gives its middle."""
        box = wait_for(lambda: self._box(selector, words))
        return {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}

    def wait_until_gone(self, selector):
        wait_for(lambda: not self._box(selector, ""))

    def _act(self, kind, *actions):
        self._ask(
            "input.performActions", context=self.tab, actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def hold_over(self, start, end):
        """Presses the mouse at one point, and moves it in steps to the other."""
        way = [
            {axis: start[axis] + (end[axis] - start[axis]) * step // 4 for axis in "xy"} for step in range(5)
        ]
        first, *others = ({"type": "pointerMove", **point} for point in way)
        self._act("pointer", first, {"type": "pointerDown", "button": 0}, *others)

    def let_go(self, at=None):
        self._act(
            "pointer", *([{"type": "pointerMove", **at}] if at else []), {"type": "pointerUp", "button": 0}
        )

    def drag(self, start, end):
        self.hold_over(start, end)
        self.let_go()

    def click(self, point):
        self.drag(point, point)

    def press(self, key):
        self._act("key", {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key})

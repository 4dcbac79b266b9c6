"""Drives the system's Firefox and WebKit, which Playwright cannot: it needs builds of its own.

Both take WebDriver's commands, Firefox over its Marionette socket and WebKit over HTTP.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from sitegen.faults import SetupError

PATIENCE = 180  # seconds, for Python to start on a busy machine
ARROW_RIGHT = "\ue014"
FIREFOX_SETTINGS = {
    "marionette.port": 0,  # any free port, which it then writes into the profile
    "network.dns.disabled": True,  # leaves it nothing to reach but the test's own server
    "network.proxy.type": 0,
}


class Tab:
    """One tab. Elements are named by CSS selectors, and waited for."""

    def __init__(self, send, root):
        self._send, self._root = send, root

    def open(self, path):
        """Load a page of the site, such as "learn/ridge/"."""
        self._send("Navigate", url=self._root + path)

    def evaluate(self, function, *arguments):
        """What a JavaScript function returns or resolves to."""
        script = f"return ({function})(...arguments)"
        return self._send("ExecuteScript", script=script, args=arguments)

    def click(self, selector, text=""):
        self._send("ElementClick", id=self._find(selector, text))

    def type(self, selector, keys):
        """Press keys in an element. A file input takes the path of a file."""
        self._send("ElementSendKeys", id=self._find(selector), text=keys)

    def text(self, selector, containing=""):
        """The text of the first such element to contain these words."""
        return self._send("GetElementText", id=self._find(selector, containing))

    def _find(self, selector, text=""):
        first = """(selector, text) => {
            const found = [...document.querySelectorAll(selector)]
                .find((each) => each.textContent.includes(text));
            found?.scrollIntoView({block: "center", behavior: "instant"});
            return found;
        }"""
        found = _wait_for(f"{selector} with {text!r}", lambda: self.evaluate(first, selector, text))
        (reference,) = found.values()
        return reference


@contextmanager
def firefox(root, folder):
    """A tab on the site at `root`. The browser keeps its files in `folder`."""
    settings = [f'user_pref("{key}", {json.dumps(to)});' for key, to in FIREFOX_SETTINGS.items()]
    (folder / "user.js").write_text("\n".join(settings))
    program = _program("Firefox", "firefox-esr", "firefox")
    with _running([program, "--headless", "--marionette", "--profile", folder], folder):
        announced = folder / "MarionetteActivePort"
        port = _wait_for("Firefox", lambda: announced.exists() and announced.read_text())
        with socket.create_connection(("127.0.0.1", int(port)), PATIENCE) as connection:
            stream = connection.makefile("rb")

            def receive():
                length = b"".join(iter(lambda: stream.read(1).strip(b":"), b""))
                return json.loads(stream.read(int(length)))

            def send(command, **parameters):
                message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
                connection.sendall(b"%d:%s" % (len(message), message))
                *_, error, result = receive()
                if error:
                    raise RuntimeError(f"{command}: {error['message']}")
                return result.get("value")

            receive()  # its greeting
            send("NewSession")
            yield Tab(send, root)


@contextmanager
def webkit(root, folder):
    """The same in WebKitGTK, which has the engine of Safari, on a virtual screen."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    driver = [_program("WebKit", "WebKitWebDriver"), f"--port={port}"]
    direct = build_opener(ProxyHandler({}))

    def request(path, body=None):
        data = None if body is None else json.dumps(body).encode()
        try:
            with direct.open(Request(f"http://127.0.0.1:{port}/{path}", data), None, PATIENCE) as r:
                return json.load(r)["value"]
        except HTTPError as error:
            raise RuntimeError(f"{path}: {error.read().decode()}") from None

    def listening():
        with suppress(OSError):
            return request("status")

    def send(command, id=None, **parameters):
        path = {
            "Navigate": "url",
            "ExecuteScript": "execute/sync",
            "ElementClick": f"element/{id}/click",
            "ElementSendKeys": f"element/{id}/value",
            "GetElementText": f"element/{id}/text",
        }[command]
        return request(f"session/{session}/{path}", None if "Get" in command else parameters)

    with _running([_program("Xvfb", "xvfb-run"), "--auto-servernum", *driver], folder):
        _wait_for("WebKit", listening)
        session = request("session", {"capabilities": {}})["sessionId"]
        yield Tab(send, root)


def _program(title, *names):
    for name in names:
        if found := shutil.which(name):
            return found
    raise SetupError(f"{title} was not found: .ci/run names its Debian package.")


@contextmanager
def _running(command, home):
    """Runs a program, and afterwards ends it with all that it started."""
    environment = {
        **os.environ,
        "HOME": str(home),
        "TMPDIR": str(home),
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # On a virtual screen it would emulate a GPU.
    }
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _wait_for(what, look):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.2)
    return found

"""Chromium, and a server on loopback to show it the built site."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from sitegen.faults import SetupError

SUB_PATH = "/any/sub-path/"
USUAL_NAMES = [
    "chromium-headless-shell",  # the same engine, at half the cost of a tab
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]


def find_chromium() -> str:
    chosen = os.environ.get("BETAHAT_CHROMIUM")
    for name in [chosen] if chosen else USUAL_NAMES:
        if found := shutil.which(name):
            return found
    raise SetupError("Chromium was not found: install it, or set BETAHAT_CHROMIUM to its path.")


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    executable = find_chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=flags)


class _Handler(SimpleHTTPRequestHandler):
    """Serves the folder under `SUB_PATH` alone, and 404.html elsewhere, as GitHub Pages does."""

    def translate_path(self, path: str) -> str:
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "/no/such/file")

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        page = Path(self.directory, "404.html").read_text(encoding="utf-8")
        self.error_message_format = page.replace("%", "%%")
        super().send_error(code, message, explain)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # A page asks for its fonts and figures all at once.


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    """Serve a built site, and give the address of its home page."""
    with _Server(("127.0.0.1", 0), partial(_Handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()

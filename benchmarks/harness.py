"""A Streamlit server on loopback and a browser, for benchmarks and browser tests."""

import contextlib
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).parents[1]
# The shell opens a page with a fifth less work.
_BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)


@dataclass(frozen=True)
class Server:
    address: str
    pid: int
    port: int


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=chromium_path())


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def serve(script: str, prefix: str = "", port: int = 0) -> Generator[Server]:
    port = port or _free_port()
    flags = {"address": "127.0.0.1", "port": port, "headless": "true", "baseUrlPath": prefix}
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        script,
        *(f"--server.{k}={v}" for k, v in flags.items()),
    ]
    address = f"http://127.0.0.1:{port}/{prefix}".rstrip("/") + "/"
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        try:
            for _ in range(300):
                with (
                    contextlib.suppress(OSError),
                    urllib.request.urlopen(f"{address}_stcore/health", timeout=5),
                ):
                    break
                time.sleep(0.2)
            yield Server(address, process.pid, port)
        finally:
            process.kill()

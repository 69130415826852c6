"""Scripts and styles: compressed once, and cached by browsers until one of them changes."""

import asyncio
import gzip
import hashlib
import mimetypes
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

from tornado.web import HTTPError, RequestHandler

from tasban.ui.page import STATIC, plotly_script

OURS = Path(__file__).with_name("static")
_TYPES = {".js": "text/javascript", ".css": "text/css"}  # Windows' registry often has these wrong.


@cache
def stamp() -> str:
    """A part of every asset's URL."""
    packages = "".join(map(version, ["voila", "plotly", "anywidget", "jupyterlab_widgets"]))
    ours = b"".join(path.read_bytes() for path in sorted([*OURS.iterdir(), *STATIC.iterdir()]))
    return hashlib.sha256(packages.encode() + ours).hexdigest()[:10]


def url(base: str, path: str) -> str:
    return f"{base}assets/{stamp()}/{path}"


@cache
def compressed(path: Path) -> "asyncio.Future[bytes]":
    loop = asyncio.get_running_loop()
    return loop.run_in_executor(None, lambda: gzip.compress(path.read_bytes(), 6))


class AssetHandler(RequestHandler):
    def initialize(self, folders: Mapping[str, Sequence[str]]) -> None:
        self.folders = {"site": [str(OURS)], "ui": [str(STATIC)], **folders}

    def _find(self, shelf: str, name: str) -> Path:
        if (shelf, name) == ("plotly", "plotly.min.js"):
            return plotly_script()
        plain = all(part.strip(". ") for part in name.split("/"))
        for folder in self.folders.get(shelf, []) if plain else []:
            if (path := Path(folder, name)).is_file():
                return path
        raise HTTPError(404)

    async def get(self, shelf: str, name: str) -> None:
        path = self._find(shelf, name)
        kind = _TYPES.get(path.suffix) or mimetypes.guess_type(path)[0]
        self.set_header("Content-Type", kind or "application/octet-stream")
        self.set_header("Cache-Control", "public, max-age=31536000, immutable")
        self.set_header("Vary", "Accept-Encoding")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(await compressed(path))
        else:
            self.write(path.read_bytes())

    def compute_etag(self) -> None:
        return None

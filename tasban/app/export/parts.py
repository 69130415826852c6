"""The large files of an export. Each is compressed, compiled if that can be done, and kept."""

import gzip
import hashlib
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from tasban.app.export import packs, runtime
from tasban.ui.assets import plotly_script

STATIC = Path(__file__).with_name("static")
_OF_PYODIDE = {"loader": "pyodide.mjs", "glue": "pyodide.asm.mjs", "wasm": "pyodide.asm.wasm"}


class Part(NamedTuple):
    kind: str
    gzipped: bytes
    is_source: bool = False
    """Whether a browser should compile the part, and keep the result."""

    @property
    def file(self) -> str:
        """The part's file name. It does not end in .gz, which some hosts unpack on the way."""
        return f"{self.kind}-{digest(self.gzipped)}.bin"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def compressed(content: bytes) -> bytes:
    return gzip.compress(content, 9, mtime=0)


class Parts:
    """All the parts, fetched and built on demand. `tell` is given news of any slow step."""

    def __init__(self, tell: runtime.Tell = str) -> None:
        self.runtime, self._tell = runtime.folder(tell), tell
        self.code = packs.of_code(self.runtime)

    def _cache_path(self, kind: str, source: bytes, form: str) -> Path:
        return runtime.cache() / "parts" / f"{kind}-{digest(source)}.{form}"

    def _store(self, path: Path, content: bytes) -> bytes:
        """Compress a part into the cache, in place of its earlier versions, and return it."""
        gzipped, draft = compressed(content), path.with_name(f".{uuid4().hex}")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(gzipped)
            for earlier in path.parent.glob(f"{path.name.partition('-')[0]}-*{path.suffix}"):
                earlier.unlink(missing_ok=True)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        return gzipped

    def _read(self, path: Path) -> bytes | None:
        with suppress(OSError, EOFError, zlib.error):
            gzip.decompress(gzipped := path.read_bytes())  # A damaged one is made again.
            return gzipped
        return None

    def one(self, kind: str, *, bytecode: bool = True) -> Part:
        """Return a part: as bytecode if that is wanted and in the cache, and else as it is."""
        path = self.runtime / _OF_PYODIDE[kind] if kind in _OF_PYODIDE else plotly_script()
        content = self.code.get(kind) or path.read_bytes()
        if bytecode and (compiled := self._read(self._cache_path(kind, content, "compiled"))):
            return Part(kind, compiled)
        path = self._cache_path(kind, content, "plain")
        return Part(kind, self._read(path) or self._store(path, content), kind in self.code)

    def all(self, *, bytecode: bool = True) -> dict[str, Part]:
        kinds = [*_OF_PYODIDE, *self.code, "plotly"]
        return {kind: self.one(kind, bytecode=bytecode) for kind in kinds}

    @property
    def uncompiled(self) -> list[str]:
        kept = {kind: self._cache_path(kind, pack, "compiled") for kind, pack in self.code.items()}
        return [kind for kind, path in kept.items() if not self._read(path)]

    def take_compiled(self, compiled: Mapping[str, bytes]) -> None:
        """Cache packs that were compiled elsewhere. Raise a ValueError if one has other files."""
        for kind, pack in compiled.items():
            wanted = {f"{n}c" if n.endswith(".py") else n for n in packs.names(self.code[kind])}
            if {*packs.names(pack)} != wanted:
                raise ValueError(f"This is not the {kind} pack, compiled.")
            self._store(self._cache_path(kind, self.code[kind], "compiled"), pack)

    def compile_with_node(self) -> None:
        """Compile the packs that need it, if there is a Node that can run Pyodide."""
        node = shutil.which("node")
        kinds = self.uncompiled if node else []
        if not kinds:
            return
        self._tell("Compiling it, so that pages start sooner. This too is kept.")
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, kind) for kind in kinds]
            for path in paths:
                path.write_bytes(self.code[path.name])
            command = [node, STATIC / "compile.mjs", self.runtime, *paths]
            if not subprocess.run(list(map(str, command)), capture_output=True).returncode:
                self.take_compiled({path.name: path.read_bytes() for path in paths})

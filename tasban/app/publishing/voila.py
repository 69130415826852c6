"""Every use of Voilà's insides in Python: its application, executor, websocket and settings."""

import asyncio
import logging
import os
import socket
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from nbconvert.filters.markdown_mistune import IPythonRenderer
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler
from traitlets.config import Config
from voila.app import Voila
from voila.configuration import VoilaConfiguration
from voila.execute import VoilaExecutor
from voila.exporter import VoilaMarkdownRenderer
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler
from voila.utils import get_page_config
from zmq import ZMQError

from tasban.app.publishing import assets, kernel_filter, system, troubles
from tasban.app.publishing.kernel_client import Client
from tasban.app.publishing.launch import FOLDER
from tasban.app.publishing.notebook_html import WIDGET, has_our_view, is_plain
from tasban.app.publishing.pool import Kernel, Outputs
from tasban.app.publishing.rate_limit import MessageLimit
from tasban.app.publishing.site import Site
from tasban.app.publishing.web import TAKEN_OVER, Handler, QuietHandler, check_request
from tasban.kernel import ONE_PASS
from tasban.notebooks import Notebook

log = logging.getLogger("tasban")

_THEME_LOADER = "@voila-dashboards/voila:theme"
_FOR_FORMULAS, _FOR_VEGA = "@jupyterlab/mathjax-extension", "@jupyterlab/vega5-extension"
_GUARD_THE_KERNEL = "from tasban.kernel import guard_widget_handlers; guard_widget_handlers()"
_START_ATTEMPTS = 3


class _OwnPython(KernelSpecManager):
    """Pages run on the server's own Python, whatever kernels the user has installed."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        launch = [
            sys.executable,
            "-P",
            "-m",
            "tasban.app.publishing.launch",
            "-f",
            "{connection_file}",
        ]
        quiet = ["--HistoryManager.enabled=False", "--log-level=ERROR"]
        return KernelSpec(argv=launch + quiet, language="python", display_name="Python")


class PreviewRenderer(VoilaMarkdownRenderer):  # type: ignore[misc]
    """For JupyterLab, where Voilà's way to embed a picture fails, and its preview then hangs."""

    image = IPythonRenderer.image


class _Executor(VoilaExecutor):  # type: ignore[misc]
    """What an Output widget takes in becomes its state, which every visitor is sent."""

    notebook: Notebook

    def output(self, outs: list[Any], msg: dict[str, Any], *rest: Any) -> Any:
        shown = troubles.for_visitors(self.notebook, msg["msg_type"], msg["content"])
        if not shown:
            return None
        if self.output_hook_stack[msg["parent_header"].get("msg_id")]:
            msg = msg | {"header": msg["header"] | {"msg_type": shown[0]}, "content": shown[1]}
        return super().output(outs, msg, *rest)


def _withholding(notebook: Notebook, outputs: Outputs) -> str:
    """The call that closes the widgets of lab-only cells, if they show any."""
    ids: dict[bool, list[str]] = {True: [], False: []}
    for index, own in outputs.items():
        shown = (output.get("data", {}).get(WIDGET) for output in own)
        ids[notebook.is_lab_only(index)] += [widget["model_id"] for widget in shown if widget]
    call = f"from tasban.widgets.withhold import withhold; withhold({ids[True]!r}, {ids[False]!r})"
    return call if ids[True] else ""


class Publisher:
    """Runs notebooks in Voilà's kernels, and holds the settings that its front end needs."""

    def __init__(self, site: Site) -> None:
        self.site = site
        # Over TCP, kernels that start together race for ports. A socket's path must be short.
        ipc = hasattr(socket, "AF_UNIX") and Path("/tmp").is_dir() and os.name == "posix"
        self._sockets = tempfile.TemporaryDirectory(
            prefix="tasban-", dir="/tmp" if ipc else None, ignore_cleanup_errors=True
        )
        config = Config()
        config.KernelManager.update(transport="ipc" if ipc else "tcp", autorestart=False)
        config.AsyncKernelManager.client_factory = Client
        config.MappingKernelManager.buffer_offline_messages = False
        config.ZMQChannelsWebsocketConnection.limit_rate = False
        app = Voila(config=config, base_url=site.options.base, log_level=logging.ERROR)
        app.connection_dir, app.cookie_secret = self._sockets.name, os.urandom(32)
        app.voila_configuration = VoilaConfiguration(
            parent=app, kernel_spec_manager_class=_OwnPython
        )
        app.setup_template_dirs()
        self.settings: dict[str, Any] = app.init_settings()
        self.settings["page_config"] = get_page_config(
            app.base_url, self.settings, app.log, app.voila_configuration
        )
        self.asset_folders = {"voila": app.static_paths, "extensions": app.labextensions_path}
        self._kernels = app.kernel_manager

    async def run(self, notebook: Notebook) -> tuple[str, Outputs]:
        for _attempt in range(_START_ATTEMPTS - 1):
            try:
                return await self._run_once(notebook)
            except (RuntimeError, OSError, ZMQError) as error:
                log.warning("A kernel did not start (%s); trying again.", error)
                await asyncio.sleep(1)
        return await self._run_once(notebook)

    async def _run_once(self, notebook: Notebook) -> tuple[str, Outputs]:
        sources = {i: c["source"] for i, c in enumerate(notebook.cells) if c["cell_type"] == "code"}
        code = {index: nbformat.v4.new_code_cell(source) for index, source in sources.items()}
        environment = {
            **os.environ,
            **self.site.environment(notebook),
            FOLDER: str(notebook.path.parent),
            ONE_PASS: "1",
        }
        environment |= system.ONE_THREAD
        # A kernel must not write to the terminal itself: see console.py.
        kernel_id = await self._kernels.start_kernel(
            env=environment, stdout=sys.stderr, stderr=sys.stderr
        )
        executor = _Executor(
            nbformat.v4.new_notebook(cells=[*code.values(), nbformat.v4.new_code_cell()]),
            km=self._kernels.get_kernel(kernel_id),
            allow_errors=True,
            timeout=300,
            startup_timeout=40,
        )
        executor.notebook = notebook
        try:
            await executor.async_start_new_kernel_client()
            *cells, last = executor.nb.cells
            for index, cell in enumerate(cells):
                await executor.async_execute_cell(cell, index, store_history=False)
                if cell.source.rstrip().endswith(";"):  # IPython sees that only in its history.
                    cell.outputs = [o for o in cell.outputs if o.output_type != "execute_result"]
            outputs = {index: cell.outputs for index, cell in zip(code, cells, strict=True)}
            last.source = f"{_withholding(notebook, outputs)}\n{_GUARD_THE_KERNEL}"
            await executor.async_execute_cell(last, len(cells), store_history=False)
        except BaseException:
            await self.end(kernel_id)
            raise
        finally:
            if executor.kc:
                executor.kc.stop_channels()
        return kernel_id, outputs

    def front_end(self, kernel: Kernel) -> dict[str, Any]:
        """What Voilà's front end starts from. Our own views need only a small part of it."""
        stock, base = self.settings["page_config"], self.site.options.base
        notebook, plain = kernel.notebook, is_plain(kernel.notebook, kernel.outputs)
        disabled = [_THEME_LOADER]
        if plain:
            disabled += [_FOR_VEGA] if notebook.has_formulas else [_FOR_VEGA, _FOR_FORMULAS]
        look = [] if plain else ["labvariables.css", "voila-style.js"]
        config = {
            **stock,
            "kernelId": kernel.id,
            "fullStaticUrl": assets.url(base, "voila"),
            "fullLabextensionsUrl": assets.url(base, "extensions"),
            "disabledExtensions": disabled,
            "federated_extensions": [
                extension
                for extension in stock["federated_extensions"]
                if "plotly" not in extension["name"]  # static/voila.js draws its figures.
            ],
        }
        return {
            "config": config,
            "files": [assets.url(base, f"voila/{name}") for name in [*look, "voila.js"]],
            "hasView": has_our_view(notebook, kernel.outputs),
        }

    async def is_alive(self, kernel_id: str) -> bool:
        return kernel_id in self._kernels and await self._kernels.get_kernel(kernel_id).is_alive()

    async def end(self, kernel_id: str) -> None:
        if kernel_id in self._kernels:
            await self._kernels.shutdown_kernel(kernel_id, now=True)

    async def close(self) -> None:
        await asyncio.gather(
            *map(self.end, self._kernels.list_kernel_ids()), return_exceptions=True
        )
        self._sockets.cleanup()


class KernelSocket(VoilaKernelWebsocketHandler):  # type: ignore[misc]
    """A kernel's websocket, for its owner alone and for widgets alone."""

    kernel: Kernel

    async def get(self, kernel_id: str) -> None:
        site: Site = self.settings["site"]
        check_request(self, site)
        kernel = site.kernel_of(self, kernel_id)
        if not kernel or not kernel.owner:
            raise HTTPError(403)
        if kernel_filter.PROTOCOL not in self.request.headers.get("Sec-WebSocket-Protocol", ""):
            raise HTTPError(400)
        self.kernel, self.pace, self.limit = kernel, MessageLimit(), MessageLimit()
        self.outward = kernel_filter.Outward(kernel.notebook)
        await super().get(kernel_id)

    async def open(self, kernel_id: str) -> None:
        if self.kernel.hang_up:
            self.kernel.hang_up()
        self.kernel.hang_up, self.kernel.awaited = self._hang_up, False
        await super().open(kernel_id)

    def _hang_up(self) -> None:
        site: Site = self.settings["site"]
        self._leave()
        self.close(TAKEN_OVER if self.kernel in site.pool.kernels else 1012)

    def _leave(self) -> None:
        if self.kernel.hang_up == self._hang_up:
            self.kernel.hang_up, self.kernel.seen = None, time.monotonic()

    def on_close(self) -> None:
        self._leave()
        super().on_close()

    async def on_message(self, raw: str | bytes) -> None:
        if message := kernel_filter.admitted(raw):
            # A dragged slider is a flood too. Nothing more is read while this waits.
            await self.pace.wait_for(raw)
            if self.connection:
                super().on_message(message)
        elif not self.limit.allows(raw):
            self.close(1008, "Too many messages")
        elif raw == "ping":  # Tells a page that its link lives, however slow its kernel is.
            self._write("pong")

    def write_message(self, message: Any, binary: bool = False) -> None:
        if isinstance(message, bytes) and (passed := self.outward.passed(message)):
            self._write(passed, binary=binary)

    def _write(self, message: str | bytes, *, binary: bool = False) -> None:
        try:
            sent = WebSocketHandler.write_message(self, message, binary)
        except WebSocketClosedError:
            return
        # A page that closes in mid-message is no error.
        sent.add_done_callback(lambda done: done.cancelled() or done.exception())

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.finish()

    def log_exception(self, typ: Any, value: BaseException | None, tb: Any) -> None:
        if not isinstance(value, HTTPError):
            super().log_exception(typ, value, tb)


class KernelHandler(Handler):
    """What Voilà's front end asks about its kernel. Nothing here can change or end one."""

    def get(self, kernel_id: str) -> None:
        if not self.site.kernel_of(self, kernel_id):
            raise HTTPError(404)
        state = {"execution_state": "idle", "connections": 0, "last_activity": ""}
        self.finish({"id": kernel_id, "name": "python3", **state})


def routes(publisher: Publisher) -> list[tuple[Any, ...]]:
    """The addresses that Voilà's front end calls."""
    return [
        (r"api/kernels/([\w-]+)", KernelHandler),
        (r"api/kernels/([\w-]+)/channels", KernelSocket),
        (r"voila/api/shutdown/.*", QuietHandler),  # A closed tab's kernel has a grace period.
        (
            r"assets/\w+/(\w+)/([\w@./-]+)",
            assets.AssetHandler,
            {"folders": publisher.asset_folders},
        ),
    ]

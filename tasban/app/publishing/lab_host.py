"""JupyterLab as a server's child. It says where it listens, and ends when its input closes."""

import secrets
import sys
import threading
from pathlib import Path

from jinja2 import ChoiceLoader, DictLoader, Environment

from tasban.app.publishing import lab
from tasban.app.publishing.children import Parent

_FLAGS = [
    "--no-browser",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port=8899",  # Or the next free one. A tab left open finds it there again.
    "--ServerApp.log_level=ERROR",  # It would print its token in the server's window.
    "--LabApp.log_level=ERROR",
    "--LabApp.expose_app_in_browser=True",  # For the script below.
]
_SAVE_ON_LEAVING = """<script>
addEventListener("blur", () => {
  for (const { context } of window.jupyterapp?.shell.widgets("main") ?? []) {
    if (context?.model.dirty) context.save();
  }
});
</script></body>"""


def _save_on_leaving(templates: Environment) -> None:
    """Have JupyterLab save whenever its tab loses the focus.

    It stops when Tasban's window is closed, and a teacher must leave the tab to close that.
    """
    assert templates.loader
    page = templates.loader.get_source(templates, "index.html")[0]
    with_script = DictLoader({"index.html": page.replace("</body>", _SAVE_ON_LEAVING)})
    templates.loader = ChoiceLoader([with_script, templates.loader])


def main(folder: Path) -> None:
    """Run JupyterLab on a folder, send the parent its address and token, and end when that does."""
    parent = Parent()
    token = secrets.token_hex(24)
    flags = [*lab.prepare(folder), *_FLAGS, f"--IdentityProvider.token={token}"]

    from jupyterlab.labapp import LabApp

    server = LabApp.initialize_server(flags)
    _save_on_leaving(server.web_app.settings["lab_jinja2_env"])

    def stop_with_the_parent() -> None:
        parent.wait()
        server.io_loop.add_callback(server.stop)

    def announce() -> None:
        threading.Thread(target=stop_with_the_parent, daemon=True).start()
        parent.send((f"http://127.0.0.1:{server.port}{server.base_url}", token))

    server.io_loop.add_callback(announce)
    server.start()


if __name__ == "__main__":
    main(Path(sys.argv[1]))

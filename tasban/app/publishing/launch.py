"""Start a page's kernel in its notebook's folder, as JupyterLab would."""

import os
import sys

FOLDER = "TASBAN_NOTEBOOK_FOLDER"

if __name__ == "__main__":
    # No page can use the debugger or the completer.
    sys.modules.update(dict.fromkeys(["debugpy", "jedi"]))  # type: ignore[arg-type]
    from ipykernel.kernelapp import launch_new_instance

    os.environ.pop("JPY_SESSION_NAME", None)  # With it, a lesson would show its steps' keys.
    os.chdir(os.environ[FOLDER])
    sys.path.append(os.environ[FOLDER])
    launch_new_instance()

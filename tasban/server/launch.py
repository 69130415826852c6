"""Start a page's kernel without the debugger and the completer, which no page can use."""

import sys

if __name__ == "__main__":
    sys.modules.update(dict.fromkeys(["debugpy", "jedi"]))  # type: ignore[arg-type]
    from ipykernel.kernelapp import launch_new_instance

    launch_new_instance()

"""The style sheet and the scripts that every host gives a browser."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

STATIC = Path(__file__).with_name("static")
_SCRIPTS = ("polyfills", "morph", "charts", "motion", "storage", "taps", "link", "page")


def joined(*paths: Path) -> str:
    """Without indents and comments, since a kernel sends them uncompressed at each visit."""
    lines = (line.strip() for path in paths for line in path.read_text("utf-8").splitlines())
    kept = "\n".join(line for line in lines if line and not re.fullmatch(r"//.*|/\*.*\*/", line))
    is_css = all(path.suffix == ".css" for path in paths)
    return re.sub(r" ?([{};]) ?|(?<=[:,]) ", lambda found: found[1] or "", kept) if is_css else kept


@cache
def style() -> str:
    return joined(*sorted(STATIC.glob("*.css")), *sorted(STATIC.parent.glob("games/*/style.css")))


def script() -> str:
    """It defines `mount`, for a host's own script to call."""
    return joined(*(STATIC / f"{name}.js" for name in _SCRIPTS))


def plotly_script() -> Path:
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))

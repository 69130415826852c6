"""The style sheet and the scripts that every host gives a browser."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

STATIC = Path(__file__).with_name("static")
_SCRIPTS = ("polyfills", "morph", "charts", "motion", "storage", "taps", "link", "page")


def joined(*paths: Path) -> str:
    """Join files without their indents and comments, since a kernel sends them uncompressed."""
    lines = (line.strip() for path in paths for line in path.read_text("utf-8").splitlines())
    text = "\n".join(line for line in lines if line and not re.fullmatch(r"//.*|/\*.*\*/", line))
    if all(path.suffix == ".css" for path in paths):  # CSS needs no spaces around punctuation.
        return re.sub(r" ?([{};]) ?|(?<=[:,]) ", lambda match: match[1] or "", text)
    return text


@cache
def style() -> str:
    """Return the one style sheet of all pages and games."""
    return joined(*sorted(STATIC.glob("*.css")), *sorted(STATIC.parent.glob("games/*/style.css")))


def script() -> str:
    """Return the page's script. It defines `mount`, for a host's own script to call."""
    return joined(*(STATIC / f"{name}.js" for name in _SCRIPTS))


def plotly_script() -> Path:
    """Return the path of the plotly.js that comes with the plotly package."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))

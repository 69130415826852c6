"""The style sheet and the scripts that every host gives a browser."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from tasban.games import STYLES

STATIC = Path(__file__).with_name("static")
_SCRIPTS = ("polyfills", "morph", "charts", "motion", "storage", "taps", "link", "page")


def joined(*paths: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


@cache
def style() -> str:
    return joined(*sorted(STATIC.glob("*.css")), *STYLES)


def script() -> str:
    """It defines `mount`, for a host's own script to call."""
    return joined(*(STATIC / f"{name}.js" for name in _SCRIPTS))


def plotly_script() -> Path:
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))

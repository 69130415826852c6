"""Where the project's own files are."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
PLACES_ON_THIS_COMPUTER = [sys.prefix, str(ROOT / "tasban")]
"""No export may name these."""

"""Speed and strength, measured. docs/developers/benchmarks.md holds the figures."""

import sys
from pathlib import Path

# Benchmarks start servers and drive browsers with the tests' own helpers.
sys.path.append(str(Path(__file__).parent.parent / "tests" / "support"))

"""pytest loads this before nbval, whose imports would take two seconds longer without it."""

import tasban.app  # noqa: F401

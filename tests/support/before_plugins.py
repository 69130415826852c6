"""What makes a run start sooner. pytest loads this before its plugins and conftest.py."""

import gc

import tasban.app  # noqa: F401  # It spares nbval's imports two seconds.

# Imports and tests make millions of objects, and few circles among them.
gc.set_threshold(50_000)

"""Speed and strength, measured. docs/benchmarks.md holds the figures."""

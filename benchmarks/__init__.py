"""Speed and strength, measured. docs/developers/benchmarks.md holds the figures."""

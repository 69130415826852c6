"""Self-play training of the networks in tasban/estimate. docs/estimates.md explains it."""

"""Self-play training of the games' networks. docs/developers/estimates.md explains it."""

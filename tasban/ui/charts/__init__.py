"""Charts as plotly JSON, which is fifty times cheaper to build than a `go.Figure`."""

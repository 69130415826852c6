"""Games that users write. Read rules.py, graph.py and values.py: they are the whole solver."""

"""The games' rules, notation, solvers, advice and play. It gives numbers and names."""

"""Reading a typed answer, and working out a mark."""

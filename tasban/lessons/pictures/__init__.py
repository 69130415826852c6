"""Pictures to touch. Each shows one idea, and changing it changes the numbers beside it."""

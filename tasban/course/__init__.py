"""Our own lessons' practice questions and covers."""

"""One file with all that a teacher has: rooms, the markbook and their own lessons."""

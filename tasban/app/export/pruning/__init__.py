"""Finding the part of a notebook's code that its page needs, so that nothing else goes out."""

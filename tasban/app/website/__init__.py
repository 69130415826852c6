"""What a served site and an exported one share: a page's frame, its prose, and the home page."""

"""A live class: its rooms, their stored data, and the teacher's pages."""

"""The one process that holds every view of a live class, and the server's link to it."""

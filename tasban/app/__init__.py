"""All that needs a server or a disk. Nothing else in the package imports it."""

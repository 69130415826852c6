"""What the pages show, as plain Python that knows no widget, socket or database."""

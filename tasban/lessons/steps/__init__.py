"""The kinds of step that a lesson is made of."""

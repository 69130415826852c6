"""Networks and searches, for chances that cannot be solved."""

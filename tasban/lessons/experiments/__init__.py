"""Trials with dice, and what is made of their results."""

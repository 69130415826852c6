"""Checking answers, making questions, and reading files of real rolls."""

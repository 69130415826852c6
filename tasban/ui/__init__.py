"""Markup, views and charts."""

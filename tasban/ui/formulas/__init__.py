"""Formulas, from a lesson's plain notation or from TeX to HTML."""

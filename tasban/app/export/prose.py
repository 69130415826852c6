"""A notebook's Markdown in an export, with its formulas drawn."""

from tasban.app.website.prose import Renderer
from tasban.ui.markup import el


class PublicRenderer(Renderer):
    """Formulas become MathML, which needs no script and no font."""

    def _formula(self, latex: str, display: str) -> str:
        """Return a formula as MathML, "inline" or as a "block", or as its source if that fails."""
        from latex2mathml.converter import convert  # Every server would load it at its start.

        try:
            return f'<span dir="ltr">{convert(latex, display=display)}</span>'
        except Exception:  # It has an error of its own for each slip.
            return el("code", latex, dir="ltr").html()

    def inline_math(self, body: str) -> str:
        return self._formula(body, "inline")

    def block_math(self, body: str) -> str:
        return self._formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self._formula(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")

"""Lets results and trees show themselves, although `render` imports them and not the reverse."""

from collections.abc import Callable
from typing import Any, ClassVar

# The package's `__init__` supplies "html", "svg", "markdown" and "docx".
renderers: dict[str, Callable[..., Any]] = {}


class HtmlDisplay:
    """A result that `render/templates/<_template>.html` shows, in a notebook too."""

    _template: ClassVar[str]

    def to_html(self, *, fragment: bool = False) -> str:
        """A page that needs no other file, or with `fragment` a part for a page of your own."""
        return renderers["html"](self._template, self, fragment)

    def _repr_html_(self) -> str:
        return self.to_html(fragment=True)


class SvgDisplay:
    """A tree that is shown as a picture, in a notebook too."""

    def to_svg(self) -> str:
        return renderers["svg"](self)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _repr_html_(self) -> str:
        # Inline, it takes the colour of a dark theme's text. MathJax must leave "$" alone.
        return f'<div class="tex2jax_ignore mathjax_ignore">{self.to_svg()}</div>'

"""Notice texts that a model can hardly read, such as those in another language."""

import logging
from collections.abc import Container, Iterable

from treewise.syntax.sentence import Sentence

logger = logging.getLogger(__name__)


class Coverage:
    """Warns, once, if most of a text is in unknown words.

    Words are weighted by length, since a short one may be a word in many languages.
    """

    def __init__(self, known: Container[str] | None) -> None:
        """`known` is None for a model whose language cannot be told from its vocabulary."""
        self._known = known

    def check(self, examples: Iterable[tuple[Sentence, ...]]) -> None:
        if (known := self._known) is None:
            return
        norms = (norm for example in examples for text in example for norm in text.norms)
        words = [norm for norm in norms if norm[:1].isalpha()]
        unknown = [word for word in words if word not in known]
        if 2 * sum(map(len, unknown)) > sum(map(len, words)):
            self._known = None
            logger.warning(
                "most of the text is in words that the model does not know, so its answers mean "
                "little; is it in another language?"
            )

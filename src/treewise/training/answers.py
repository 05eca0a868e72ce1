"""From a labelled answer to the pairs that the phrase head trains on.

Of a source that is longer than the window, training reads the statements nearest to the answer.
"""

from collections.abc import Iterator, Sequence

from treewise.data.answers import Answer, LabelledSpan
from treewise.errors import InputError
from treewise.model.answers import AnswerLayout
from treewise.model.inputs import Words
from treewise.reading.formats import read_document
from treewise.training.phrases import Region, regions_of


def answer_pairs(
    layout: AnswerLayout,
    answer: Answer,
    verdict: tuple[int, ...],
    spans: Sequence[LabelledSpan] | None,
) -> Iterator[tuple[tuple[Words, Words], tuple[Region, ...]]]:
    """Each part of the answer beside its best window of the sources, with the part's targets."""
    sentence, words = layout.read_answer(answer.text)
    if not sentence.tokens:
        raise InputError("the answer is empty")
    regions = regions_of(sentence, verdict, spans)
    statements = [each for text in answer.sources for each in read_document(text).statements]
    statements = [each for each in statements if each.is_evidence]
    source, start = layout.read_source(statements), 0
    for part in layout.parts(words):
        stop = start + len(part.norms)
        # Where an inexact region is cut, nothing is known of either half.
        own = tuple(
            region._replace(start=max(region.start - start, 0), stop=min(region.stop, stop) - start)
            for region in regions
            if (region.is_exact and region.start < stop and start < region.stop)
            or start <= region.start < region.stop <= stop
        )
        if own:
            yield (layout.windows(source, answer.question, part, most=1)[0], part), own
        start = stop

import pytest

from treewise.render.terminal import format_prediction
from treewise.results import Prediction


@pytest.mark.parametrize(
    ("labels", "reason", "shown"),
    [
        (("neutral", "entailment"), "Estimated.", "Does not follow. Estimated."),
        (("entailment", "neutral"), "Follows: they are the same.", "Follows: they are the same."),
        (("neutral", "positive"), "Estimated.", "Estimated."),
    ],
)
def test_a_pairs_reason_opens_with_its_verdict_once(labels, reason, shown):
    shares = dict(zip(labels, (0.75, 0.25), strict=True))
    prediction = Prediction(label=labels[0], probabilities=shares, source="network", reason=reason)
    assert format_prediction(prediction) == f"{labels[0]} (75.0%)  {shown}"

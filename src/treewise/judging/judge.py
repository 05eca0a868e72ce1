"""A model with the user's options, which gathers the evidence and applies the policy to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from treewise.judging import policy
from treewise.judging.comparison import Judgement
from treewise.judging.fallback import TransformerFallback
from treewise.judging.gathering import Estimator, gather
from treewise.logic.lexicon.facts import Fact
from treewise.logic.prover import Prover
from treewise.model.batching import in_chunks
from treewise.model.config import LogicConfig
from treewise.model.predictor import Predictor
from treewise.nn.threads import map_on_cores, part_size
from treewise.reading import language
from treewise.results import Prediction

Example = policy.Example


@dataclass(frozen=True, kw_only=True)
class Judge:
    """Answers for examples, in batches.

    Attributes:
        logic: None for the network alone.
        fallback: Answers in place of the model's own network, which still checks the proofs.
        logic_only: Abstain where logic cannot tell.
    """

    predictor: Predictor
    logic: LogicConfig | None
    facts: tuple[Fact, ...] = ()
    fallback: Estimator | None = None
    logic_only: bool = False
    min_confidence: float = 0.0

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.facts)

    def predict(self, examples: Sequence[Example]) -> list[Prediction]:
        return [prediction for prediction, _ in self.judge(examples)]

    def check(self, example: Example) -> None:
        """Refuse an example that would otherwise stop its whole batch."""
        if isinstance(self.fallback, TransformerFallback):
            self.fallback.check(example)

    def judge(self, examples: Sequence[Example]) -> list[Judgement]:
        is_foreign = [self._is_foreign(example) for example in examples]
        english = [example for example, skip in zip(examples, is_foreign, strict=True) if not skip]
        if not self.logic_only:
            self.predictor.coverage.check(english)
        answers = iter(self._in_parts(english) if english else [])
        refusal = policy.not_judged(self.predictor.config.labels, "Not judged: it is not English.")
        judged = [(refusal, None) if skip else next(answers) for skip in is_foreign]
        return [(policy.abstain_if_unsure(p, self.min_confidence), proof) for p, proof in judged]

    def _is_foreign(self, example: Example) -> bool:
        """Only a model that has logic is known to be one of English."""
        reads_english = self.predictor.config.logic is not None and not self.fallback
        return reads_english and any(language.is_foreign(text.text) for text in example)

    def _in_parts(self, examples: Sequence[Example]) -> list[Judgement]:
        """Logic holds the interpreter's lock, so one core proves while the others encode."""
        has_both = self.logic and self.predictor.in_int8 and not (self.fallback or self.logic_only)
        if not has_both or (size := part_size(len(examples))) == len(examples):
            return self._judge(examples)
        # Equal examples go side by side, since a part encodes each only once.
        first: dict[Example, int] = {}
        order = sorted(range(len(examples)), key=lambda n: first.setdefault(examples[n], n))
        parts = map_on_cores(self._judge, list(in_chunks((examples[n] for n in order), size)))
        judged = dict(zip(order, chain(*parts), strict=True))
        return [judged[n] for n in range(len(examples))]

    def _judge(self, examples: Sequence[Example]) -> list[Judgement]:
        network = self.predictor.predict
        if self.logic is None:
            estimates = (self.fallback or network)(examples)
            return [(p, None) for p in map(policy.with_reason, estimates, examples)]
        # The calibration was fitted to the model's own network.
        config = LogicConfig() if self.fallback else self.logic
        judged: list[Judgement] = []
        for pair, checked, estimate in gather(
            examples,
            self.prover,
            network,
            self.logic,
            fallback=self.fallback,
            logic_only=self.logic_only,
        ):
            if estimate:
                judged.append((policy.by_network(pair, estimate, checked, config), checked.proof))
            else:
                judged.append((policy.by_logic(checked), checked.proof))
        return judged

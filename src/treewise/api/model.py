"""`treewise.load` and the `Model` that it returns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from treewise.api import documents
from treewise.api.facts import Facts, read_facts
from treewise.api.judging import for_texts_alone, make_judge, open_predictor
from treewise.api.marking import Marker
from treewise.api.sending import PicklableJudge
from treewise.api.streaming import Job
from treewise.data.files import PathLike
from treewise.data.labels import ENTAILMENT
from treewise.data.records import Records
from treewise.data.row import Row, Text
from treewise.data.source import ColumnsOption, LabelsOption, make_source
from treewise.documents.asking import Progress, asking
from treewise.documents.check import Checker
from treewise.documents.claims import Case
from treewise.documents.conflicts import conflicts
from treewise.documents.diff import diff
from treewise.documents.folders import diff_folders
from treewise.documents.paragraphs import paragraphs
from treewise.errors import ConfigError, InputError
from treewise.evaluation.evaluate import evaluate
from treewise.findings import Check, Checks, Conflicts, Diff, FolderDiff
from treewise.judging.comparison import compare
from treewise.judging.explaining import explain
from treewise.judging.judge import Example, Judge
from treewise.model import folder
from treewise.model.inputs import read_text
from treewise.model.predictor import Predictor
from treewise.reading.formats import DocumentLike
from treewise.results import Comparison, Explanation, Polarity, Prediction, Report, RowError
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.latent import LatentTree
from treewise.syntax.parser import bundled_parser

Tree = LatentTree | DependencyTree
TreeKind = Literal["latent", "dependency"]
Vectors = NDArray[np.float32]


def load(
    model: PathLike | None = None,
    *,
    facts: Facts | None = None,
    logic: bool | None = None,
    logic_only: bool = False,
    fallback: str | None = None,
    min_confidence: float = 0.0,
    device: str = "cpu",
    max_tokens: int | None = None,
    task: str | None = None,
) -> "Model":
    """Open the default model, `"fast"`, a folder, or a hub id such as `owner/name@v1`.

    Args:
        facts: Your own lexical facts for the logic: a file, or a list of sentences such as
            `"a MacBook is a kind of laptop"` or of triples such as `("on", "excludes", "off")`.
        logic: False for the network alone, and True for logic even if the model was trained
            without it. By default it is as the model was trained.
        logic_only: Answer "unknown" where logic cannot tell.
        fallback: A Hugging Face NLI model, by name or folder, to use in place of the network.
        min_confidence: Answer "unknown" where the likeliest label is less likely than this.
        device: Where the network runs: "cpu", "cuda", "mps", or "auto" for CUDA if there is any.
        max_tokens: The longest text to take, in place of the model's own limit.
        task: Which of the model's `tasks` to answer, in place of its first.
    """
    judge = make_judge(
        open_predictor(model, device, max_tokens, task),
        facts=facts,
        logic=logic,
        logic_only=logic_only,
        fallback=fallback,
        min_confidence=min_confidence,
    )
    return Model(judge)


class Model:
    """A trained model, from `treewise.load` or `treewise.train`.

    Wherever it takes a text, it also takes a `DependencyTree`. Methods named `_file` stream a data
    file and yield one result for each row, or a `RowError` for a row that cannot be read.
    """

    def __init__(self, judge: Judge) -> None:
        self._judge, self._predictor = judge, judge.predictor

    @property
    def labels(self) -> tuple[str, ...]:
        return self._predictor.config.labels

    @property
    def tasks(self) -> tuple[str, ...]:
        """The names of all that it was trained for. It answers the first."""
        return tuple(task.name for task in self._predictor.config.tasks)

    @property
    def n_texts(self) -> int:
        """How many texts make one example: 2 for pairs, otherwise 1."""
        return self._predictor.config.network.n_texts

    @property
    def width(self) -> int:
        """The length of a text's vector."""
        return self._alone.network.pooling.output_width

    @property
    def max_tokens(self) -> int:
        """The length of the longest text that it takes."""
        return self._predictor.config.tokeniser.max_tokens

    @property
    def uses_logic(self) -> bool:
        return self._judge.logic is not None

    def predict(self, examples: Iterable[Sequence[Text] | Text] | Records) -> list[Prediction]:
        """Label each `(premise, hypothesis)` pair, or each text for a one-text model.

        The examples may also be mappings, or the rows of a data frame.
        """
        return self._predicting().over_items(examples)

    def predict_file(
        self, path: PathLike, *, columns: ColumnsOption | None = None, trees: PathLike | None = None
    ) -> Iterator[Prediction | RowError]:
        rows = self._predicting().over_file(make_source(path, columns=columns, trees=trees))
        return (replace(result, id=row_id) for row_id, result in rows)

    def explain(self, premise: Text, hypothesis: Text | None = None) -> Explanation:
        """One prediction with its proof, trees and attention. It draws itself in a notebook."""
        texts = (premise,) if hypothesis is None else (premise, hypothesis)
        if len(texts) != self.n_texts:
            wanted = (
                "a premise and a hypothesis" if self.n_texts == 2 else "single texts, not pairs"
            )
            raise ConfigError(f"this model takes {wanted}")
        return explain(self._judge, tuple(map(self._predictor.read, texts)))

    def with_facts(self, facts: Facts) -> "Model":
        """A model with the same weights that also knows these facts, given as for `load`."""
        if not self.uses_logic:
            raise ConfigError("facts are for the logic, which this model does not use")
        return Model(replace(self._judge, facts=(*self._judge.facts, *read_facts(facts))))

    def compare(self, first: Text, second: Text) -> Comparison:
        """Judge both directions: is `first` equivalent, more or less specific, or in conflict?"""
        return self._comparing().over_items([(first, second)])[0]

    def compare_file(
        self, path: PathLike, *, columns: ColumnsOption | None = None
    ) -> Iterator[Comparison | RowError]:
        rows = self._comparing().over_file(make_source(path, columns=columns))
        return (replace(result, id=row_id) for row_id, result in rows)

    def diff(
        self, old: DocumentLike, new: DocumentLike, *, progress: Progress | None = None
    ) -> Diff:
        """What changed in meaning between two versions of a document.

        A document is a `str` that holds the text itself, the `Path` of a file, or an `Upload`.
        `progress(done, total)` is called between batches, and may raise to stop the work.
        """
        before, after = documents.read(old), documents.read(new)
        found = diff(before, after, asking(self._judge), progress)
        return replace(found, old_paragraphs=paragraphs(before), new_paragraphs=paragraphs(after))

    def diff_folders(
        self, old: PathLike, new: PathLike, *, progress: Progress | None = None
    ) -> FolderDiff:
        """`diff` for each file of two folders, paired by name. `progress` counts files.

        A file that cannot be read keeps its place, and has an `error`.
        """
        return diff_folders(Path(old), Path(new), self.diff, progress)

    def check(
        self,
        sources: documents.Documents,
        answer: DocumentLike,
        question: str | None = None,
        *,
        threshold: float | None = None,
        progress: Progress | None = None,
    ) -> Check:
        """Whether one or more sources support each claim of an answer. See `diff`.

        A source may also be a mapping, which is read as a JSON record. `threshold` is the support
        that a claim needs, in place of 0.5.
        """
        case = Case.of(
            documents.read_all(sources), documents.read(answer, as_written=True), question
        )
        return Checker(self._judge, threshold).check([case], progress)[0]

    def check_rows(
        self, rows: Records, *, columns: ColumnsOption | None = None, threshold: float | None = None
    ) -> Checks:
        """Check a list of mappings, or a data frame, with the columns that `check_file` takes."""
        if isinstance(rows, str | Mapping):
            raise InputError("expected a list of rows; for a file, call check_file")
        source = make_source(rows, columns=columns)
        return Checks(rows=list(documents.check_rows(source, Checker(self._judge, threshold))))

    def check_file(
        self,
        path: PathLike,
        *,
        columns: ColumnsOption | None = None,
        threshold: float | None = None,
    ) -> Iterator[Check | RowError]:
        """Each row holds one or more sources, an answer or a claim, and perhaps a question."""
        source = make_source(path, columns=columns)
        return documents.check_rows(source, Checker(self._judge, threshold))

    def conflicts(
        self, sources: documents.Documents, *, progress: Progress | None = None
    ) -> Conflicts:
        """Statements of one or more documents that contradict each other. See `diff`."""
        return conflicts(documents.read_all(sources), asking(self._judge), progress)

    def polarity(self, sentences: Iterable[Text]) -> list[Polarity]:
        """Mark each token of each text ↑, ↓ or =, with the operators that are responsible."""
        return self._marker.polarity(sentences)

    def polarity_file(
        self, path: PathLike, *, columns: ColumnsOption | None = None, trees: PathLike | None = None
    ) -> Iterator[Polarity | RowError]:
        return self._marker.polarity_file(path, columns=columns, trees=trees)

    def encode(self, sentences: Iterable[Text]) -> Vectors:
        """A `(n_sentences, width)` array."""
        vectors = self._encoding().over_items(sentences)
        return np.array(vectors, dtype=np.float32).reshape(len(vectors), self.width)

    def encode_file(
        self, path: PathLike, *, columns: ColumnsOption | None = None, trees: PathLike | None = None
    ) -> Iterator[Vectors | RowError]:
        rows = self._encoding().over_file(make_source(path, columns=columns, trees=trees))
        return (result for _, result in rows)

    def similarity(self, first: Text, second: Text) -> float:
        """The cosine of two texts' vectors, from -1 to 1."""
        u, v = self.encode([first, second]).astype(np.float64)
        norms = np.linalg.norm(u) * np.linalg.norm(v)
        return float(np.clip(u @ v / norms, -1, 1)) if norms else 0.0

    @overload
    def parse(self, sentences: Iterable[Text], *, tree: Literal["latent"]) -> list[LatentTree]: ...
    @overload
    def parse(
        self, sentences: Iterable[Text], *, tree: Literal["dependency"]
    ) -> list[DependencyTree]: ...
    @overload
    def parse(self, sentences: Iterable[Text], *, tree: TreeKind | None = None) -> list[Tree]: ...
    def parse(self, sentences: Iterable[Text], *, tree: TreeKind | None = None) -> Sequence[Tree]:
        """Each text's tree: by default latent if the model builds such trees, else dependency."""
        return self._parsing(tree).over_items(sentences)

    def parse_file(
        self, path: PathLike, *, tree: TreeKind | None = None, columns: ColumnsOption | None = None
    ) -> Iterator[Tree | RowError]:
        rows = self._parsing(tree).over_file(make_source(path, columns=columns))
        return (result for _, result in rows)

    def evaluate(
        self,
        path: PathLike | Records,
        *,
        by: Sequence[str] = (),
        columns: ColumnsOption | None = None,
        labels: LabelsOption | None = None,
        drop_labels: Sequence[str] = (),
        trees: PathLike | None = None,
        n_errors: int = 0,
        skip_bad_rows: bool = False,
    ) -> Report:
        """Score a labelled file, and each group of rows that share a value in a column of `by`.

        The report explains the `n_errors` most confident errors. The other arguments say how to
        read the file, which may also be examples in memory, as for `treewise.train`.
        """
        source = make_source(
            path,
            columns=columns,
            labels=labels,
            drop_labels=drop_labels,
            trees=trees,
            skip_bad_rows=skip_bad_rows,
        )
        groups = [by] if isinstance(by, str) else by
        return evaluate(self._judge, source, groups, n_errors, check=self._check_row)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the model to a folder, without the checkpoint that training leaves."""
        folder.check_destination(Path(path), overwrite=overwrite)
        folder.write_folder(Path(path), folder.model_files(self._predictor))

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can be sent to worker processes."""
        return type(self), (PicklableJudge(self._judge),)

    def __copy__(self) -> "Model":
        return type(self)(self._judge)

    def __repr__(self) -> str:
        return f"<treewise.Model {self._predictor.config.network.composer} labels={self.labels}>"

    @cached_property
    def _alone(self) -> Predictor:
        return for_texts_alone(self._predictor)

    def _check_row(self, row: Row) -> Check:
        return Checker(self._judge).check([documents.case_of(row)])[0]

    def _predicting(self) -> Job[Prediction]:
        return Job(self.n_texts, self._predictor.read, self._judge.predict, self._judge.check)

    def _comparing(self) -> Job[Comparison]:
        if ENTAILMENT not in self.labels or self.n_texts != 2:
            raise ConfigError("compare needs a model of pairs that has the label entailment")

        def compare_all(pairs: Sequence[Example]) -> Iterator[Comparison]:
            judged = self._judge.judge([way for pair in pairs for way in (pair, pair[::-1])])
            return map(compare, pairs, judged[::2], judged[1::2])

        return Job(2, self._predictor.read, compare_all, self._judge.check)

    @property
    def _marker(self) -> Marker:
        return Marker(self.max_tokens, self._predictor.coverage)

    def _encoding(self) -> Job[Vectors]:
        def encode(examples: Sequence[Example]) -> Iterator[Vectors]:
            self._alone.coverage.check(examples)
            encodings = self._alone.encode([self._alone.words(text) for (text,) in examples])
            return (encoding.vector.numpy().copy() for encoding in encodings)

        return Job(1, self._alone.read, encode)

    def _parsing(self, tree: TreeKind | None) -> Job[Tree]:
        config = self._alone.config
        is_latent_model = config.network.has_latent_trees
        if tree not in (None, "latent", "dependency"):
            raise ConfigError(f"tree must be latent or dependency, not {tree!r}")
        if tree == "latent" and not is_latent_model:
            raise ConfigError("this model builds no latent trees; ask for dependency trees")
        is_latent = is_latent_model and tree != "dependency"
        trees_of = self._alone.latent_trees if is_latent else bundled_parser().parse

        def parse(examples: Sequence[Example]) -> Sequence[Tree]:
            self._alone.coverage.check(examples)
            return trees_of([sentence for (sentence,) in examples])

        return Job(1, partial(read_text, max_tokens=self.max_tokens), parse)

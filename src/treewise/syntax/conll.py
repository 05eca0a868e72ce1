"""Dependency trees to and from CoNLL-U."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

import conllu
from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_id_value

from treewise.errors import InputError
from treewise.syntax.dependency import ROOT, Annotation, DependencyTree
from treewise.syntax.normalise import normalise_words
from treewise.syntax.tokeniser import Token

# Consecutive sentences that share this comment are one text.
TEXT_ID = "text_id"


def read_comments(lines: Sequence[str]) -> dict[str, str]:
    pairs = (line[1:].partition("=") for line in lines if line.startswith("#"))
    return {key.strip(): value.strip() for key, _, value in pairs}


def read_sentence(lines: Sequence[str]) -> DependencyTree:
    """One sentence's basic tree. Empty nodes belong to the enhanced graph, and are passed over."""
    words: list[dict[str, str]] = []
    # The text is made of surface tokens, and each of those stands for one word or several.
    surfaces: list[tuple[dict[str, str], int]] = []
    n_covered = 0
    for line in lines:
        if line.startswith("#"):
            continue
        fields = _read_fields(line)
        match _read_id(fields["id"]):
            case (int(first), "-", int(last)) if first == n_covered + 1:
                surfaces.append((fields, last - first + 1))
                n_covered = last
            case int(number) if number == len(words) + 1:
                words.append(fields)
                if number > n_covered:
                    surfaces.append((fields, 1))
                    n_covered = number
            case (_, ".", _):
                pass
            case _:
                raise InputError(f"found id {fields['id']} where word {len(words) + 1} should be")
    if n_covered != len(words):
        raise InputError("a multiword token runs past the end of the sentence")

    text, spans = _locate(surfaces, read_comments(lines).get("text", ""))
    forms = [word["form"] for word in words]
    parts = zip(forms, normalise_words(forms), spans, strict=True)
    tree = DependencyTree(
        text,
        tuple(Token(form, norm, *span) for form, norm, span in parts),
        annotations=tuple(_read_annotation(word) for word in words),
    )
    if tree.heads.count(ROOT) > 1:
        raise InputError("more than one word has head 0; a sentence has one root")
    return tree


def _read_fields(line: str) -> dict[str, str]:
    # `conllu.parse` would also split a form at two spaces, and accept a short line.
    values = line.rstrip("\r\n").split("\t")
    if len(values) != len(DEFAULT_FIELDS) or not values[1].strip():
        raise InputError(f"expected a word and ten tab-separated columns in {line.strip()[:40]!r}")
    return dict(zip(DEFAULT_FIELDS, values, strict=True))


def _read_id(value: str) -> object:
    try:
        return parse_id_value(value)
    except (ParseException, ValueError):
        return None


def _read_annotation(word: dict[str, str]) -> Annotation:
    if not word["head"].isdecimal() or len(word["head"]) > 9:
        raise InputError(f"word {word['id']} has head {word['head']!r}, not a word's number or 0")
    columns = (word[name] or "_" for name in ("deprel", "lemma", "upos", "xpos", "feats"))
    return Annotation(int(word["head"]) - 1, *columns)


def _locate(
    surfaces: list[tuple[dict[str, str], int]], text: str
) -> tuple[str, list[tuple[int, int]]]:
    """The text, rebuilt if it disagrees with the tokens, and each word's offsets in it."""
    forms = [fields["form"].strip() for fields, _ in surfaces]
    gaps = ["" if "SpaceAfter=No" in fields["misc"] else " " for fields, _ in surfaces]
    rebuilt = "".join(form + gap for form, gap in zip(forms, gaps, strict=True)).rstrip()
    agrees = "".join(text.split()) == "".join(rebuilt.split()) and all(f in text for f in forms)
    text = text if agrees else rebuilt
    spans, end = [], 0
    for form, (_, n_words) in zip(forms, surfaces, strict=True):
        start = max(text.find(form, end), end)
        end = start + len(form)
        spans += [(start, end)] * n_words
    return text, spans


def write_conllu(tree: DependencyTree, text_id: str | int = 1) -> str:
    """A CoNLL-U block for each sentence of the text."""
    roots = tree.roots_by_token()
    sentences = [[i for i, above in enumerate(roots) if above == root] for root in sorted({*roots})]
    name = "_".join(str(text_id).split())
    blocks = []
    for number, indices in enumerate(sentences, start=1):
        rows, text = _sentence_rows(tree, indices)
        comments = {"sent_id": f"{name}-{number}", TEXT_ID: name, "text": text}
        blocks.append(conllu.TokenList(rows, conllu.Metadata(comments)).serialize())
    return unicodedata.normalize("NFC", "".join(blocks))  # as the format requires


def _sentence_rows(tree: DependencyTree, indices: list[int]) -> tuple[list[conllu.Token], str]:
    ids = {ROOT: 0} | {index: number for number, index in enumerate(indices, start=1)}
    starts = {token.start for token in tree.tokens}
    rows: list[conllu.Token] = []
    text = ""
    # Words that share their offsets are one multiword token, like French "du" for "de le".
    for (start, end), group in groupby(indices, key=lambda index: tree.tokens[index][2:]):
        members = list(group)
        surface = _one_line(tree.text[start:end])
        surface_row = len(rows)
        if len(members) > 1:
            rows.append(_row((ids[members[0]], "-", ids[members[-1]]), surface))
        for index in members:
            head, relation, lemma, upos, xpos, features = tree.annotations[index]
            form, lemma = _one_line(tree.tokens[index].text), _one_line(lemma)
            rows.append(_row(ids[index], form, lemma, upos, xpos, features, ids[head], relation))
        if end in starts:
            rows[surface_row]["misc"] = "SpaceAfter=No"
        text += surface if end in starts else surface + " "
    return rows, text.rstrip()


def _row(*values: object) -> conllu.Token:
    return conllu.Token(
        dict.fromkeys(DEFAULT_FIELDS) | dict(zip(DEFAULT_FIELDS, values, strict=False))
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())

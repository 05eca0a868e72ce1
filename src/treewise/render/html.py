"""Results as HTML, from the templates beside this file. All that they print is escaped."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from treewise.render import captions, check, conflicts, diff, findings, folders, in_place, plain
from treewise.render.charts import draw_reliability
from treewise.render.columns import aligned_columns
from treewise.render.scores import detection_scores, score_tables
from treewise.render.svg import Picture
from treewise.render.terminal import printable
from treewise.render.tree_pictures import draw_dependency, draw_latent
from treewise.syntax.latent import LatentTree


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(**values)


def render_result(template: str, result: object, fragment: bool) -> str:
    """A template knows its result as `result`, or by the template's own name."""
    return render(
        template, result=result, **{template: result}, **{"fragment": True} if fragment else {}
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("treewise.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalise,
    )
    environment.globals |= {
        "captions": captions,
        "findings": findings,
        "diff_words": diff,
        "folder_words": folders,
        "check_words": check,
        "conflicts_words": conflicts,
        "plain": plain,
        "in_place": in_place,
        "review_script": _inline_script("review.js"),
        "aligned_columns": aligned_columns,
        "detection_scores": detection_scores,
        "score_tables": score_tables,
    }
    environment.filters |= {
        "percent": "{:.1%}".format,
        "count_of": "{:,}".format,
        "digest": lambda value: sha256(ascii(value).encode()).hexdigest()[:16],
        "tree": _draw,
        "reliability": draw_reliability,
    }
    return environment


def _inline_script(name: str) -> dict[str, Markup]:
    """Its text, and the hash by which a page's Content-Security-Policy allows it."""
    text = files("treewise.render").joinpath("templates", name).read_text("utf-8")
    digest = b64encode(sha256(text.encode()).digest()).decode()
    return {"text": Markup(text), "hash": Markup(f"sha256-{digest}")}


def _finalise(value: object) -> object:
    """Line breaks stay, so that a form gives back what was typed into it."""
    if type(value) is not str:
        return value
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in value.splitlines())


def _draw(figure: LatentTree | captions.MarkedTree, **layout: Any) -> Picture:
    if isinstance(figure, LatentTree):
        return draw_latent(figure, **layout)
    return draw_dependency(figure.tree, **figure.marking, **layout)

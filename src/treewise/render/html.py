"""Results as HTML, from the templates beside this file. All that they print is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from treewise.render import captions, check, conflicts, diff, findings, folders, plain
from treewise.render.charts import draw_reliability
from treewise.render.columns import aligned_columns
from treewise.render.scores import detection_scores, score_tables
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
        "aligned_columns": aligned_columns,
        "detection_scores": detection_scores,
        "score_tables": score_tables,
    }
    environment.filters |= {
        "percent": "{:.1%}".format,
        "count_of": "{:,}".format,
        "tree": lambda figure: Markup(_draw(figure)),
        "reliability": lambda bins: Markup(draw_reliability(bins)),
    }
    return environment


def _finalise(value: object) -> object:
    """Line breaks stay, so that a form gives back what was typed into it."""
    if type(value) is not str:
        return value
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in value.splitlines())


def _draw(figure: LatentTree | captions.MarkedTree) -> str:
    if isinstance(figure, LatentTree):
        return str(draw_latent(figure))
    return str(draw_dependency(figure.tree, **figure.marking))

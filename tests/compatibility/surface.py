"""What the manual promises, a fact a line. `python -m tests.compatibility.surface` records it."""

import dataclasses
import inspect
import re
from pathlib import Path

from typer.main import get_command

import treewise
import treewise.nn
from treewise.cli import app
from treewise.cli.inference import TableFormat, TreeFormat, TreeKind
from treewise.training.settings import Settings, read_presets

ROOT = Path(__file__).parents[2]
RECORD = Path(__file__).with_suffix(".txt")


def python_names():
    for module in (treewise, treewise.nn):
        for name in module.__all__:
            yield from described(f"{module.__name__}.{name}", getattr(module, name))


def described(name, value):
    if inspect.isfunction(value):
        yield from parameters(name, value)
    elif inspect.isclass(value):
        yield name
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
        yield from (f"{name}.{field.name}" for field in fields)
        for base in (base for base in value.__mro__ if base.__module__.startswith("treewise")):
            for member, inner in vars(base).items():
                is_users = member == "__init__" and ".nn." in name
                if not member.startswith("_") or is_users:
                    yield from described(f"{name}.{member}", inner)
    else:
        yield name


def parameters(name, function):
    yield f"{name}()"
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        position = "" if parameter.kind == parameter.KEYWORD_ONLY else f"{place}: "
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        if parameter.name != "self":
            yield f"{name}({position}{parameter.name}{default})"


def commands():
    for name, command in get_command(app).commands.items():
        for parameter in command.params:
            required = " (required)" if parameter.required else ""
            yield from (f"treewise {name} {flag}{required}" for flag in parameter.opts)
    for choices in (TableFormat, TreeFormat, TreeKind):
        yield from (f"choice of {choices.__name__}: {choice}" for choice in choices)
    yield from (f"setting {name}" for name in Settings.model_fields)
    yield from (f"preset {name}" for name in read_presets())


def routes():
    from treewise.server import Limits, create_app

    limits = Limits(max_bytes=1, max_batch=1, max_request_tokens=1, max_tokens=1)
    api = create_app(treewise.load("fast"), limits).openapi()
    for path, methods in api["paths"].items():
        yield from (f"{method.upper()} {path}" for method in methods)
    for name, schema in api["components"]["schemas"].items():
        yield from (f"JSON {name}.{key}" for key in schema.get("properties", ()))


def current():
    return {*python_names(), *commands(), *routes()}


def name_of(fact):
    """The name, argument, flag, route or key that a fact is about."""
    without_default = re.sub(r"=.*| \(required\)", "", fact)
    return re.findall(r"[\w/-]+", without_default)[-1]


def documented(facts):
    """Those whose name is in the manual, which leaves the layers' arguments to their docstrings."""
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    manual = " ".join(page.read_text("utf-8") for page in pages)
    # A keyword is also there as its command's flag.
    names = {*re.findall(r"[\w/-]+", manual), *re.findall(r"[a-zA-Z]\w*", manual.replace("-", "_"))}
    return {fact for fact in facts if name_of(fact) in names or fact.startswith("treewise.nn.")}


def recorded():
    return set(RECORD.read_text().splitlines())


if __name__ == "__main__":
    # It only adds, so that running it cannot hide a break.
    RECORD.write_text("".join(f"{line}\n" for line in sorted(recorded() | documented(current()))))

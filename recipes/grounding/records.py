"""Answers about records and tables: false and null values, and the wrong day, row or column."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from random import Random

from recipes.grounding import marked
from recipes.grounding.passages import read_set
from recipes.grounding.phrasing import chatty, phrasing, pick
from recipes.grounding.public import markdown_table
from recipes.grounding.rows import (
    CONTRADICTED,
    NO_CLAIM,
    SUPPORTED,
    UNSUPPORTED,
    Row,
    Segment,
    is_aside,
    joined,
    make_row,
)
from recipes.teaching.templates import Filling, slot
from recipes.teaching.words import entries, inflect

Claim = list[Segment]
Flags = Mapping[str, bool | None]
Hours = dict[str, tuple[int, int]]  # a day's opening and closing, in minutes

_ERROR_RATE = 0.22
_SCALES = {"": 1, "thousand": 10**3, "million": 10**6}
_SUBJECT = "[It|The business|The place|This establishment|The venue]"


def listing(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Without end. The same words are right of one record and wrong of another."""
    written = (item["source"] for item in marked.read("records*"))
    lists = (v for each in written if not is_aside(each) for k, v in each.items() if "review" in k)
    reviews = [review for each in lists if isinstance(each, list) for review in each]
    while True:
        fill, amenities = Filling(rng).fill, phrasing()["amenities"]
        offered, moods, lots = (
            _flags(names, rng)
            for names in (
                rng.sample(sorted(amenities), rng.randint(4, 6)),
                rng.sample(entries(phrasing()["ambiences"]), rng.randint(3, 7)),
                rng.sample(entries(phrasing()["parking"]), rng.randint(3, 5)),
            )
        )
        hours, kind, name = _hours(rng), pick("businesses", rng), fill("{company}")
        stars, other_stars = (each / 2 for each in rng.sample(range(3, 11), 2))
        attributes: dict[str, object] = {fill(amenities[k][0]): flag for k, flag in offered.items()}
        record = {"name": name, fill("[categories|type]"): kind.title()}
        opening = [Segment(fill(f"{name} is a [local |]{kind} [with a rating of|rated] "))]
        is_right = rng.random() > _ERROR_RATE / 2
        rating = f"{stars if is_right else other_stars:g} stars"
        claims = [*_amenities(offered, rng)]
        if rng.random() < 0.65:
            clock = rng.choice(["{}:{}", "{}:{}", "{:02}:{:02}"])
            record[fill("[hours|opening_hours]")] = {
                day: "-".join(clock.format(*divmod(time, 60)) for time in times)
                for day, times in hours.items()
            }
            claims.append(_opening_times(hours, rng))
        for key, flags, frames in (
            ("[BusinessParking|parking]", lots, _PARKING),
            ("[Ambience|atmosphere]", moods, _AMBIENCE),
        ):
            if rng.random() < 0.6:
                is_known = rng.random() < 0.85
                attributes[fill(key)] = flags if is_known else None
                known = flags if is_known else dict.fromkeys(flags)
                claims += _listings(known, frames, rng)[:1]
        record |= {
            fill("[attributes|features]"): attributes,
            fill("[business_stars|rating]"): stars,
        }
        if rng.random() < 0.5:  # they part the answer from the fields, as in real records
            record["reviews"] = rng.sample(reviews, rng.randint(2, 7))
        rng.shuffle(claims)
        first = [*opening, Segment(rating, SUPPORTED if is_right else CONTRADICTED), Segment(".")]
        yield make_row([record], chatty(joined([first, *claims], rng), rng))


# How to assert a list of names, and how to deny it.
_PARKING = (
    f"[{_SUBJECT} [offers|has|provides] LIST parking|[Customers|Guests] can use LIST parking].",
    f"[There is no|{_SUBJECT} does not [offer|have]] LIST parking.",
)
_AMBIENCE = (
    "[The [ambience|atmosphere] is [described as |]LIST|"
    f"{_SUBJECT} is known for its LIST setting].",
    "The [ambience|atmosphere] is not [considered |]LIST.",
)
_AMENITIES = (
    f"[{_SUBJECT} [also |][offers|provides|has|features] LIST|Amenities include LIST].",
    f"[However, it does not [offer|provide]|{_SUBJECT} does not [have|offer]|It lacks] LIST.",
)


def _flags(names: Sequence[str], rng: Random) -> Flags:
    return {name: rng.choice([True, True, False, False, None]) for name in names}


def _label(flag: bool | None, asserted: bool) -> str:
    return UNSUPPORTED if flag is None else SUPPORTED if flag == asserted else CONTRADICTED


def _asserted(flag: bool | None, rng: Random) -> bool | None:
    """What an answer says of a flag, if anything."""
    if flag is None:
        return rng.choice([True, False]) if rng.random() < 2 * _ERROR_RATE else None
    return flag != (rng.random() < _ERROR_RATE / 2) if rng.random() < 0.75 else None


def _listings(flags: Flags, frames: Sequence[str], rng: Random) -> list[Claim]:
    said = {name: _asserted(flag, rng) for name, flag in flags.items()}
    claims = []
    for asserted, frame, link in zip((True, False), frames, (" and ", " or "), strict=True):
        if names := [name for name in said if said[name] is asserted][:4]:
            before, after = Filling(rng).fill(frame).split("LIST")
            links = [before, *[", "] * (len(names) - 2), link][: len(names)]
            claim = []
            for link_before, name in zip(links, names, strict=True):
                claim += [Segment(link_before), Segment(name, _label(flags[name], asserted))]
            claims.append([*claim, Segment(after)])
    return claims


def _amenities(flags: Flags, rng: Random) -> Iterator[Claim]:
    fill, nouns = Filling(rng).fill, {}
    for name, flag in flags.items():
        _, noun, verb = map(fill, phrasing()["amenities"][name])
        if not verb or rng.random() < 0.2:
            nouns[noun] = flag
        elif (asserted := _asserted(flag, rng)) is not None:
            phrase = inflect(verb, "s") if asserted else f"does not {verb}"
            subject = Segment(Filling(rng).fill(_SUBJECT) + " ")
            yield [subject, Segment(phrase, _label(flag, asserted)), Segment(".")]
    yield from _listings(nouns, _AMENITIES, rng)


def _hours(rng: Random) -> Hours:
    def times() -> tuple[int, int]:
        return rng.randrange(360, 750, 30), rng.randrange(840, 1410, 30)

    days, usual, hours = slot("weekday"), times(), {}
    first, last, change = rng.choice([0, 0, 0, 1, 2]), rng.choice([5, 6, 7, 7]), rng.randint(3, 8)
    for number in range(first, last):
        usual = (rng.choice([usual, times()])[0], times()[1]) if number == change else usual
        hours[days[number]] = usual
    return hours


def _opening_times(hours: Hours, rng: Random) -> Claim:
    def clock(time: int) -> str:
        hour, minute = divmod(time, 60)
        return style.format(hour, minute, (hour - 1) % 12 + 1, "AM" if hour < 12 else "PM")

    def between(times: tuple[int, int], true: tuple[int, int]) -> Claim:
        start, end = (
            Segment(clock(said), SUPPORTED if said == real else CONTRADICTED)
            for said, real in zip(times, true, strict=True)
        )
        return [Segment(" from "), start, Segment(" to "), end]

    style = rng.choice(["{2}:{1:02} {3}", "{2}:{1:02} {3}", "{2}:{1:02}{3}", "{0}:{1:02}"])
    fill, runs = Filling(rng).fill, [list(run) for _, run in groupby(hours, hours.get)]
    claim = [Segment(fill(f"{_SUBJECT} [is open|operates] "))]
    if rng.random() < 0.3:
        says_times = rng.random() < 0.6
        is_right = len(hours) == 7 and (len(runs) == 1 or not says_times)
        week = fill("[seven days a week|every day|daily|Monday to Sunday]")
        times = between(*[hours[runs[0][0]]] * 2) if says_times else []
        return [
            *claim,
            Segment(week, SUPPORTED if is_right else CONTRADICTED),
            *times,
            Segment("."),
        ]
    for number, run in enumerate(runs):
        said_days, true = list(run), hours[run[0]]
        said = list(true)
        if (chance := rng.random()) < _ERROR_RATE / 2:
            said_days[-1] = rng.choice(
                [day for day in slot("weekday") if day not in run] or run[-1:]
            )
        elif chance < _ERROR_RATE:
            said[rng.randrange(2)] += rng.choice([-120, -60, -30, 30])
        is_range = len(run) > 1
        days = fill(f"{run[0]} [to|through] {said_days[-1]}") if is_range else f"on {said_days[0]}s"
        claim += [Segment(", and " * bool(number))]
        claim += [Segment(days, SUPPORTED if said_days == run else CONTRADICTED)]
        claim += between((said[0], said[1]), true)
    return [*claim, Segment(".")]


def lookups(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Cells of real tables, in sentences or as bare answers to a question."""
    tables = {row["table_id"]: row["source"] for row in read_set(data, "tabfact")}
    for source in (source for name, source in tables.items() if is_aside(name) == aside):
        title, header, *lines = source.split("\n")
        names = header.split(" | ")[:4]
        rows = [line.split(" | ")[:4] for line in lines[: rng.randint(3, 5)]]
        is_whole = all(len(row) == len(names) > 2 and all(row) for row in rows)
        if not is_whole or len({row[0] for row in rows}) < max(3, len(rows)):
            continue
        table = markdown_table(title, " | ".join(names), [" | ".join(row) for row in rows])
        if rng.random() < 0.3:
            question, cell = _cell("lookup_questions", names, rows, rng)
            yield make_row([table], [cell], question)
        elif rng.random() < 0.1:
            question = _cell("lookup_questions", [names[0], *slot("document")], rows, rng)[0]
            refusal = Segment(pick("refusals", rng), NO_CLAIM)
            yield make_row(
                [table], [rng.choice([refusal, Segment(rows[0][1], UNSUPPORTED)])], question
            )
        else:
            cells = [_cell("lookups", names, rows, rng) for _ in range(rng.randint(2, 5))]
            parts = [(frame.partition("VALUE"), cell) for frame, cell in cells]
            claims = [[Segment(frame[0]), cell, Segment(frame[2])] for frame, cell in parts]
            yield make_row([table], chatty(joined(claims, rng), rng))


def scales(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Without end. A line above the table may say that its amounts are thousands or millions."""
    while True:
        amounts = {x: rng.randint(2, 990) for x in rng.sample(entries(phrasing()["accounts"]), 3)}
        scale, (name, amount) = rng.choice(list(_SCALES)), rng.choice(sorted(amounts.items()))
        note = pick("scales", rng).replace("SCALE", f"{scale}s") if scale else "In dollars:"
        rows = "".join(f"| {key.capitalize()} | {value} |\n" for key, value in amounts.items())
        source = f"{note}\n\n| Line | {Filling(rng).fill('{year}')} |\n|---|---|\n{rows}"
        said = rng.choice([scale, scale, *_SCALES])
        text = rng.choice([f"${amount} {said}".strip(), f"${amount * _SCALES[said]:,}"])
        opening = Segment(f"{name.capitalize()} {rng.choice(['was', 'came to', 'stood at'])} ")
        value = Segment(text, SUPPORTED if said == scale else CONTRADICTED)
        yield make_row([source], [opening, value, Segment(".")])


def _cell(
    frames: str, names: Sequence[str], rows: Sequence[Sequence[str]], rng: Random
) -> tuple[str, Segment]:
    row, column = rng.choice(rows), rng.randrange(1, len(rows[0]))
    value = rng.choice([*[row[column]] * 5, *(rng.choice(rows)[column] for _ in "ab"), row[-1]])
    key = f"{names[0]} {row[0]}" if re.match(r"\d", row[0]) else row[0]
    frame = pick(frames, rng).replace("KEY", key).replace("NAME", names[column])
    return frame, Segment(value, SUPPORTED if value == row[column] else CONTRADICTED)

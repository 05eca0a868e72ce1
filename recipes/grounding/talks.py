"""Chats in which "I" and "you" must be tied to the names that open the lines."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from recipes.grounding.phrasing import phrasing, pick
from recipes.grounding.rows import CONTRADICTED, SUPPORTED, Row, Segment, joined, make_row
from recipes.teaching.templates import Filling
from recipes.teaching.words import entries


def talks(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Without end. A wrong claim gives a deed to another speaker."""
    while True:
        slots = Filling(rng)
        names = [slots.fill(slot) for slot in ("{name}", "{name2}", "{name3}")][: rng.randint(2, 3)]
        speakers = rng.sample(names, len(names)) + rng.sample(names, rng.randint(0, 2))
        lines, claims = [], []
        for speaker, digit in zip(speakers, ("", "2", "3", "4", "5"), strict=False):
            turn = rng.choice(entries(phrasing()["turns"])).replace("{act", "{act" + digit)
            said, deed = map(slots.fill, turn.split(" // "))
            others = [name for name in names if name != speaker]
            is_about_you = said.startswith("You")
            if rng.random() < 0.2 or (is_about_you and len(others) > 1):
                lines.append(f"{speaker}: {pick('small_talk', rng)}")
                continue
            opening = f"{pick('small_talk', rng)} " * (rng.random() < 0.4)
            lines.append(f"{speaker}: {opening}{said}")
            doer, named = others[0] if is_about_you else speaker, rng.choice(names)
            named = doer if rng.random() < 0.15 else named
            label = SUPPORTED if named == doer else CONTRADICTED
            claims.append([Segment(named, label), Segment(f" {deed[0].lower()}{deed[1:]}")])
        if claims:
            chosen = rng.sample(claims, rng.randint(1, len(claims)))
            yield make_row([rng.choice(["\n", "\n\n"]).join(lines)], joined(chosen, rng))

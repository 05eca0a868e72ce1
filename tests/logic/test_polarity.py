import re

import pytest

from treewise.logic.analysis.polarity import mark_polarity


@pytest.mark.parametrize(
    "marked",
    [
        "No↑ guests↓ ate↓ cake↓",
        "Every↑ guest↓ ate↑ cake↑",
        "Most↑ guests= ate↑ cake↑",
        "Not↑ all↓ guests↑ sang↓",
        "Exactly↑ two= guests= sang=",
        "At↑ most↑ two↑ guests↓ sang↓",
        "Only↑ members= voted↓",
        "She↑ did↑ not↑ leave↓ without↓ money↑",
        "Every↑ guest↓ who↓ ate↑ no↓ cake↑ left↑",
        "We↑ leave↑ if↑ no↓ guests↑ sing↑",
        "She↑ left↑ before↑ he↓ bought↓ bread↓",
        "She↑ is↑ taller↑ than↑ any↓ pupil↓",
        "It↑ is↑ impossible↑ to↑ buy↓ bread↓",
        "She↑ forgot↑ to↑ buy↓ bread↓",
        "She↑ managed↑ to↑ buy↑ bread↑",
        "Any↑ child↓ can↑ swim↑",
        "She↑ never↑ met↓ any↓ sailors↓",
    ],
)
def test_marks(parse, marked):
    assert str(mark_polarity(parse(re.sub("[↑↓=]", "", marked)))) == marked


def test_a_mark_remembers_its_operators(parse):
    money = mark_polarity(parse("Nobody left without money")).tokens[-1]
    assert (money.mark, money.operators, money.start) == ("↑", ["without", "Nobody"], 20)

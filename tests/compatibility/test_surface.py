from tests.compatibility.surface import current, recorded


def test_no_public_name_argument_flag_or_route_is_lost_or_unrecorded():
    found = current()
    assert sorted(recorded() - found) == [], "a program that uses these would break"
    assert sorted(found - recorded()) == [], "run python -m tests.compatibility.surface"

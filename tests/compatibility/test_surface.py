from tests.compatibility.surface import current, recorded


def test_no_public_name_argument_flag_or_route_is_lost_or_unrecorded():
    found = current()
    # An argument that has become optional still takes what it took.
    still_working = found | {f"{fact} (required)" for fact in found}
    assert sorted(recorded() - still_working) == [], "a program that uses these would break"
    assert sorted(found - recorded()) == [], "run python -m tests.compatibility.surface"

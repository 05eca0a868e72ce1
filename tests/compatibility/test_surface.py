from tests.compatibility.surface import ROOT, current, documented, name_of, recorded


def test_what_the_manual_has_promised_still_works_or_has_an_upgrade_step():
    found = current()
    # An argument that has become optional still takes what it took.
    lost = recorded() - found - {f"{fact} (required)" for fact in found}
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert sorted(fact for fact in lost if f"`{name_of(fact)}`" not in changelog) == []


def test_what_the_manual_promises_is_recorded():
    unrecorded = documented(current()) - recorded()
    assert sorted(unrecorded) == [], "run python -m tests.compatibility.surface"

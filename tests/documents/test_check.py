import pytest

from tests.documents.fakes import answering, by_words
from treewise import Upload
from treewise.documents.check import Case, check
from treewise.errors import InputError
from treewise.reading.formats import read_document

FILLER = " ".join(f"Shelf {number} holds atlases." for number in range(100, 140))
LIBRARY = f"""The library opens at 9 on weekdays. {FILLER}
The reading room is upstairs. It has 40 desks. {FILLER} Members borrow books."""


def checked(text, *sources, ask=None):
    documents = [read_document(source) for source in sources or [LIBRARY]]
    return check([Case.of(documents, read_document(text))], ask or answering(by_words))[0]


def quotes(claim):
    return [span.text for span in claim.evidence]


def test_each_claim_gets_its_verdict_and_evidence_and_the_text_gets_the_worst():
    result = checked("# Hours\nThe library opens at 9. The library opens at 7. Coffee is free.")
    opening = ["The library opens at 9 on weekdays."]
    assert [(claim.verdict, quotes(claim)) for claim in result.claims] == [
        ("supported", opening),
        ("contradicted", opening),
        ("unsupported", []),
    ]
    assert result.verdict == "contradicted"
    assert result.support == min(claim.support for claim in result.claims) < 0.5


def test_a_pronoun_is_read_with_the_sentence_before():
    (claim,) = checked("The room has 40 desks.").claims
    assert quotes(claim) == ["The reading room is upstairs.", "It has 40 desks."]


def test_a_claim_may_need_sentences_of_two_sources():
    sources = Upload("a.txt", LIBRARY.encode()), Upload("b.txt", b"Children borrow games.")
    (claim,) = checked("Members borrow books, children borrow games.", *sources).claims
    assert claim.verdict == "supported"
    assert [span.file for span in claim.evidence] == ["a.txt", "b.txt"]


def test_a_sentence_on_another_matter_contradicts_nothing():
    ask = answering(lambda *pair: "contradiction")
    assert checked("Parrots eat figs.", "The lift is slow.", ask=ask).verdict == "unsupported"


def test_the_judge_sees_a_few_short_passages_and_never_the_whole_source():
    ask = answering(by_words)
    checked("Some shelf holds rare atlases of weekdays.", ask=ask)
    assert 0 < len(ask.asked) <= 6
    assert max(premise.count(".") for premise, _ in ask.asked) <= 12


@pytest.mark.parametrize(("text", "source"), [(" ", "Tea is free."), ("Tea is free.", "---")])
def test_nothing_to_check_is_an_error_and_not_a_pass(text, source):
    with pytest.raises(InputError, match="has no sentences"):
        checked(text, source)


@pytest.mark.parametrize(
    ("claim", "lacking"),
    [
        ("The ferry leaves Dover at 7.", "“7”"),
        ("The ferry leaves Calais at 9.", "“Calais”"),
        ("The slow ferry leaves Dover at 9.", "“slow”"),
        ("The ferry never leaves Dover at 9.", "“never”"),
    ],
)
def test_a_particular_that_the_source_lacks_outweighs_a_hopeful_network(claim, lacking):
    hopeful = answering(lambda *pair: "entailment", confidence=0.7)
    source = "The fast ferry leaves Dover at nine."
    assert checked("The boat leaves Dover at 9.", source, ask=hopeful).verdict == "supported"
    (result,) = checked(claim, source, ask=hopeful).claims
    assert result.verdict == "unsupported"
    assert result.reason.endswith(f"lack {lacking}.")


def test_a_proof_needs_no_word_for_word_match():
    proved = answering(lambda *pair: "entailment", source="logic")
    assert checked("It takes 14 days.", "It takes 2 weeks.", ask=proved).verdict == "supported"


def test_a_sentence_is_read_under_its_heading():
    plans = "# Free plan\n\nStorage is 2 GB.\n\n# Team plan\n\nStorage is 50 GB."
    ask = answering(by_words)
    (claim,) = checked("Team plan storage is 50 GB.", plans, ask=ask).claims
    assert ask.asked[0][0] == "Team plan: Storage is 50 GB."
    assert quotes(claim) == ["Storage is 50 GB."]


def test_a_sentence_of_a_transcript_is_read_with_its_speaker():
    talk = "Ana: Hello.\nBo: Hello. I sold the kayak.\nAna: Good.\nBo: Yes."
    ask = answering(by_words)
    checked("Bo sold the kayak.", talk, ask=ask)
    assert ask.asked[0][0] == "Bo: I sold the kayak."


def test_we_is_never_read_as_the_name_in_the_claim():
    hopeful = answering(lambda *pair: "entailment", confidence=0.7)
    result = checked("ShipCo is open on holidays.", "We are open on holidays.", ask=hopeful)
    assert hopeful.asked[0][0] == "We are open on holidays."
    assert result.verdict == "unsupported"


def test_a_guess_does_not_beat_a_proved_contradiction():
    denial = "Gift cards can't be returned."
    proving = answering(lambda *pair: "contradiction", source="logic")
    guessing = answering(lambda *pair: "entailment", confidence=0.7)

    def ask(pairs):
        return [(proving if pair[0] == denial else guessing)([pair])[0] for pair in pairs]

    result = checked("Gift cards can be returned.", f"Gift cards are sold. {denial}", ask=ask)
    assert result.verdict == "contradicted"


def test_a_sentence_is_nearer_than_its_heading():
    (claim,) = checked("Returns take a month.", "# Returns\n\nYou can send goods back.").claims
    assert [span.text for span in claim.nearest] == ["You can send goods back."]


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("ShipCo owns the cargo.", "unsupported"),
        ("You will insure the cargo.", "unsupported"),
        ("You own the cargo.", "supported"),
    ],
)
def test_what_one_party_does_supports_no_claim_about_the_other(claim, verdict):
    hopeful = answering(lambda *pair: "entailment", confidence=0.9)
    source = "You own the cargo at ShipCo, and we insure it."
    assert checked(claim, source, ask=hopeful).verdict == verdict

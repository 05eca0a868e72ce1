"""Pairs written for these tests, and labelled by a model."""

import pytest

from tests.logic.verdicts import check
from treewise.api.facts import read_fact
from treewise.judging.reasons import give_reason

PAIRS = """
No dogs bark. > No small dogs bark.
Not all new students carry a laptop. > Not all students carry a laptop.
All students carry a laptop. > All new students carry a laptop.
Some poodles barked loudly. > Some dogs barked.
Few guests ate meat. > Few guests ate pork.
Every child who owns no poodles is here. > Every child who owns no animals is here.
Nobody left without a coat. ? Nobody left without a warm coat.
She left without a coat. > She left without a warm coat.
If you see a dog, call me. > If you see a poodle, call me.
He refused to eat fruit. > He refused to eat apples.
I doubt that she owns a car. > I doubt that she owns a red car.
No child's bed was made. > No child's small bed was made.
She ate neither bread nor meat. > She ate neither bread nor pork.
She was too tired to cook meat. > She was too tired to cook pork.
She eats little meat. > She eats little pork.
Whoever sees a dog must call. > Whoever sees a poodle must call.
Nothing bad happened. ? Nothing happened.
Most dogs bark. # Most animals bark.
Exactly three guests sang loudly. # Exactly three guests sang.
At most five guests sang. > At most six guests sang loudly.
At least five guests sang. > More than three guests sang.
Every guest sang. > Some guests sang.
Not all guests sang. = Some guests did not sing.
All guests sang. ! Some guests did not sing.
No guests sang. ! Some guests sang.
Some guests sang. # Some guests did not sing.
Every dog with a collar ran. # Some hungry dog ran.
She sang and danced. > She danced.
She sang. > She sang or danced.
She never sang or danced. > She never danced.
He is a former teacher. ! He is a teacher.
He is an alleged thief. # He is a thief.
Jumbo is a small elephant. # Jumbo is a small animal.
She is the tallest girl here. # She is the tallest child here.
The car is red. ! The car is green.
The car is red. > The car is not green.
She saw a red car. ? She did not see a green car.
She does not own a red car. ~ She does not own a green car.
The band comes from Spain. ? The band comes from Italy.
Two dogs are swimming. ! Three dogs are swimming.
She lives in Lyon. > She lives in France.
A cat is sleeping. ? A man is sleeping.
The chef sliced the onion. = The onion was sliced by the chef.
The dog bit the man. ? The dog was bitten by the man.
The dog bit the man. ? The man bit the dog.
Every guest read a book. ? A book was read by every guest.
A man is playing a flute. ! There is no man playing a flute.
She doesn't swim. = She does not swim.
She managed to open the door. = She opened the door.
She did not forget to lock the door. = She locked the door.
She failed to open the door. ! She opened the door.
She does not know that the shop is closed. > The shop is closed.
She believes that the shop is closed. ? The shop is closed.
I did not see the dog. # I did not see a dog.
She drew a picture of a dog. ? She drew a dog.
The user's daughter is allergic to nuts. ? The user is allergic to nuts.
Every dog in the park is barking. ? Every dog is in the park barking.
She sings and she dances. ? She does not sing and she does not dance.
She sings. He dances. ? She does not sing. He does not dance.
Kim, who smokes, is ill. ? Kim, who does not smoke, is not ill.
The man did not forget to lock the door. ? The tall man locked the door.
He did not forget to lock the door. ? He locked the door and he left.
A man is running. ? An animal is running.
A poodle is running. > A dog is running.
The bread is gluten free. ? The bread is free.
Parking is free on Sundays. ? Parking is free.
When the alarm rings, leave the building. ? Leave the building.
Myth: milk causes colds. ? Milk causes colds.
She hates loud music. # She hates music.
She visited Turkey. ? She visited a bird.
Convert the file from PDF to Word on my phone. ? Convert the file from Word to PDF on my phone.
The annual fee is lower than the monthly fee. ? The monthly fee is lower than the annual fee.
The visitors beat the home side in the final. ? The home side beat the visitors in the final.
The duties in clause 8.2 survive the contract. ? The duties in clause 8.3 survive the contract.
A singer is dancing. ? A man is dancing.
Your balance is -$500. ? Your balance is $500.
The dose is .5 mg. ? The dose is 5 mg.
The output is 5 mW. ? The output is 5 MW.
The lamp costs $5k. ? The lamp costs $5.
The baby is 2 days old. ? The baby is old.
The data has yet to be deleted. ? The data has been deleted.
The data was at no point exposed. ? The data was exposed.
The account is being deleted. ? The account was deleted.
She was building a house. ? She built a house.
The clerk is boring. ? The clerk is bored.
They founded the company. ? They found the company.
The product is potentially unsafe. ? The product is unsafe.
Subject to approval, the tenant may keep a dog. ? The tenant may keep a dog.
Once you pay, you can download the file. ? You can download the file.
Visitors may park here on Sundays. ? Visitors may park here.
Expired coupons are invalid. ? Coupons are invalid.
A tenant who pays late must pay a fine. ? A tenant must pay a fine.
Why is the sky blue? ? Is the sky blue?
She said that the clerk lied and the guard stole the car. ? The guard stole the car.
She lives in New Mexico. ? She lives in Mexico.
She ate a hot dog. ? She ate a dog.
I use C++. ? I use C.
She works at Apple. ? She works at a fruit.
She is investing in France. ? She is in France.
She has a son. ~ She has a daughter.
A man is playing a violin. ? A man is playing a trumpet.
Turn dark mode on. = Turn on dark mode.
Penguins do not fly. # Birds do not fly.
Visitors must wear a badge. > Visitors may wear a badge.
Visitors must wear a badge. = Visitors are required to wear a badge.
Visitors must wear a badge. = All visitors must wear a badge.
Visitors must wear a badge. # Visitors wear a badge.
Visitors may take photos. ! Visitors must not take photos.
Visitors need not sign the form. ! Visitors must sign the form.
You may take tea or coffee. > You may take coffee.
You must take tea or coffee. # You must take coffee.
You may bring up to three bags. > You may bring up to two bags.
You must reply within 2 weeks. > You must reply within 20 days.
The parcel weighs 1.5 kg. = The parcel weighs 1500 g.
The ticket costs $30. > The ticket costs less than $50.
The ticket costs $30. ! The ticket costs $20.
The ticket costs $30. ? The ticket costs €30.
It was signed on 3 March 2021. > It was signed before 2021-04-01.
It was signed before 1 May 2021. # It was signed before 1 April 2021.
The fault affects version 2.1 of the editor. ~ The fault affects version 2.10 of the editor.
The alarm rings if the door is open. ~ The alarm rings.
The alarm rings if the door is open. ? The door is open if the alarm rings.
If the door is open, the alarm rings. = The alarm rings if the door is open.
You may enter only if you have a pass. = You may not enter unless you have a pass.
All rooms except the attic were painted. ! All rooms were painted.
According to the clerk, the shop is closed. # The shop is closed.
She worked as a nurse. ? She works as a nurse.
She no longer works here. ! She still works here.
Find flights from Paris to Rome. ? Find flights from Rome to Paris.
She bought apples and pears. = She bought pears and apples.
The tower is taller than the church. = The church is shorter than the tower.
The tower is taller than the church. ! The church is taller than the tower.
Turn on dark mode. ! Turn off dark mode.
Is the shop open? ? The shop is open.
If the door is open, the alarm rings. ? The door is open if the alarm rings.
No tenant may smoke unless the owner signs a blue form. > No tenant may smoke unless the owner signs a form.
Switch off the lights. = Turn off the lights.
It was signed on 3 March 2021. > It was signed in 2021.
It was signed in 2021. # It was signed before 1 June 2021.
It was signed in March 2021. ! It was signed after 31 March 2021.
Half of the guests sang. = 50% of the guests sang.
Three quarters of the guests sang. > Most of the guests sang.
A third of the guests sang. ! More than half of the guests sang.
At least 30% of the poodles barked. # At least 30% of the dogs barked.
The pump is checked at least once a day. > The pump is checked at least twice a week.
The pump is checked at least 14 times a week. # The pump is checked at least once a day.
Take a tablet every 12 hours. > Take a tablet twice a day.
Each of the five judges sang. > At least three judges sang.
The storm caused the fault. > The storm may have caused the fault.
The serial number is QX-30917. ! The serial number is QX-30971.
She did not leave because of the noise. ~ She did not leave.
Orders over $100 qualify for free shipping. ? Orders over $50 qualify for free shipping.
The tenant shall not sublet the flat, assign this lease or make changes. > The tenant shall not assign this lease.
The mason was building a wall when it rained. ? The mason completed a wall.
Each guest read a book. ? There is one particular book that each guest read.
The board voted to accept the offer. ? A member cast a vote against accepting the offer.
"""


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
def test_verdict(prove, line):
    check(prove, line)


def test_a_step_names_its_edit_relation_polarity_operator_and_fact(prove):
    hypothesis = "No  Poodles bark."
    (step,) = prove("No dogs bark.", hypothesis).steps
    assert (step.old.text, hypothesis[step.new.start : step.new.end]) == ("dogs", "Poodles")
    assert (step.relation, step.polarity, step.operators) == ("reverse", "↓", ["No"])
    assert (step.projected, step.truth) == ("forward", True)
    assert step.fact == '"Poodles" is a kind of "dogs"'


def test_one_missing_fact_is_named_and_completes_the_proof(prove):
    pair = ("All students carry a MacBook.", "All students carry a laptop.")
    proof = prove(*pair)
    assert (proof.verdict, proof.condition) == ("cannot tell", "a MacBook is a kind of laptop")
    assert prove(*pair, [read_fact(proof.condition)]).verdict == "entailment"


@pytest.mark.parametrize(
    ("fact", "premise", "hypothesis", "verdict"),
    [
        (
            "MacBook Air, kind of, laptop",
            "No computers work.",
            "No MacBook Airs work.",
            "entailment",
        ),
        ("clock in is the same as log on", "She clocked in.", "She logged on.", "entailment"),
        ("dog is a kind of lodger", "A poodle slept.", "A lodger slept.", "entailment"),
        ("basic excludes premium", "The plan is basic.", "The plan is premium.", "contradiction"),
    ],
)
def test_facts_chain_with_wordnet(prove, fact, premise, hypothesis, verdict):
    assert prove(premise, hypothesis).verdict != verdict
    assert prove(premise, hypothesis, [read_fact(fact)]).verdict == verdict


def test_a_long_premise_names_the_sentence_that_decides(prove):
    premise = "The shop opens at nine. No dogs are allowed inside. We sell bread."
    proof = prove(premise, "No poodles are allowed inside.")
    assert proof.verdict == "entailment"
    assert premise[proof.sentence.start : proof.sentence.end] == "No dogs are allowed inside."
    assert 'From "No dogs are allowed inside."' in give_reason(proof)


def test_a_loose_paraphrase_goes_to_the_network_whole(prove):
    proof = prove("Two girls in red coats build a snowman by the fence.", "Children play outdoors.")
    assert (proof.verdict, proof.is_close, proof.rules_out_entailment) == (
        "cannot tell",
        False,
        False,
    )


def test_long_texts_are_bounded_and_still_proved(prove):
    filler = "the tall clerk counted boxes near the door and " * 90
    assert prove(f"{filler}no dogs barked", f"{filler}no dogs barked").verdict == "entailment"
    assert prove(filler, "every old baker sold cakes at a fair or " * 90).verdict == "cannot tell"


@pytest.mark.parametrize(
    "text",
    ["?", "no", "I saw nothing", "not not", "if", "all of the", "$", "than", "or or", "5 kg"],
)
def test_fragments_are_judged_without_a_fault(prove, text):
    for other in (text, "No dogs bark."):
        assert prove(text, other).verdict != "contradiction"
        assert prove(other, text).verdict != "contradiction"

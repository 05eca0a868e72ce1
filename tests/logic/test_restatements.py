"""Pairs that need a text put in other words, written for these tests and labelled by a model."""

import pytest

from tests.logic.verdicts import check, split
from treewise.judging.reasons import give_reason
from treewise.logic.analysis.tree import Tree
from treewise.logic.rewriting import templates

PAIRS = """
The cook resigned and the guests arrived. = The guests arrived. The cook resigned.
If it rains, we eat inside and the guests leave. ~ The guests leave.
The clerk signed the form and posted a letter. = The clerk posted a letter. The clerk signed the form.
Nobody said that the cook left and the guests arrived. ~ The guests arrived.
If the cook leaves and the guests arrive, we eat. ~ The guests arrive.
A man sings. A man dances. ~ A man sings and dances.
Backups are made every day and are kept offline. > Backups are made at least once a week.
Keep the photos, but delete the videos. ! Keep the videos, but delete the photos.
Do not drink and drive. ~ Do not drive.
Do not drink and drive home. ~ Drive home.
The job failed because the disk was full. > The disk was full.
Although the disk was full, the job ran. > The disk was full.
The clerk, who lives in Leeds, is ill. > The clerk lives in Leeds.
The clerk, a former pilot, is ill. > The clerk is a former pilot.
Neither the driver nor the passenger was hurt. > The passenger was not hurt.
The user speaks neither French nor German. ! The user speaks German.
The buyer, not the seller, pays the fee. ! The seller pays the fee.
The warranty covers parts but not labour. ! The warranty covers labour.
All employees except interns receive a bonus. ! Interns receive a bonus.
All employees except interns must attend. ~ Interns must not attend.
Everyone except the driver was hurt. ! Everyone was hurt.
No guests except the children were asleep. > The children were asleep.
The museum is open every day except Monday. ! The museum is open on Monday.
Except for repairs, the plan covers all costs. = The plan covers all costs except repairs.
Only members may book the courts. > Non-members may not book the courts.
It is not true that none of the pupils passed. = Some of the pupils passed.
The door opens only if the badge is valid. > If the badge is not valid, the door does not open.
A discount applies only if the order is placed online. ~ A discount applies if the order is placed online.
If it snows, the school is closed. ~ If it does not snow, the school is not closed.
Unless more than 3 people come, we cancel. ? Unless more than 5 people come, we cancel.
Unless more than 5 people come, we cancel. > Unless more than 3 people come, we cancel.
We cancel unless an animal barks. ? We cancel unless a dog barks.
We cancel unless a manager approves. = We cancel if no manager approves.
Unless a manager approves, we cancel. = We cancel if no manager approves.
We cancel unless a manager approves. = We cancel if a manager does not approve.
We cancel unless a manager approves. = If a manager does not approve, we cancel.
We cancel unless tickets are sold. = We cancel if tickets are not sold.
We cancel unless tickets are sold. = If tickets are not sold, we cancel.
We cancel unless an animal barks. ? We cancel if a dog does not bark.
We cancel unless you pay. = We cancel if you do not pay.
If it rains, an animal barks. ? If a dog does not bark, it does not rain.
If 3 tests fail, the build stops. ? If the build does not stop, 3 tests do not fail.
The vote passes only if 10 members are present. 10 members are not present. ? The vote does not pass.
Five people, not three people, were hurt. ? Three people were not hurt.
Neither two drivers nor three passengers were hurt. ? Three passengers were not hurt.
The buyer rather than the seller pays the fee. ! The seller pays the fee.
Data may not be exported unless the customer has agreed. ! Data may be exported even if the customer has not agreed.
If the tests pass, the build is deployed. The tests passed. > The build is deployed.
If the tests pass, the build is deployed. The build is deployed. ~ The tests passed.
If the disk is full, the job fails. The job did not fail. > The disk is not full.
Every pilot must pass an exam. Jonas is a pilot. > Jonas must pass an exam.
Every pilot must pass an exam. Jonas must pass an exam. ~ Jonas is a pilot.
No pilot is asleep. Jonas is a pilot. ! Jonas is asleep.
It is forbidden to bring bottles. = You may not bring bottles.
It is mandatory to wear a helmet. = You must wear a helmet.
There is no need to bring a towel. ! You must bring a towel.
Wearing a tie is optional for guests. ! All guests must wear a tie.
Wearing a badge is mandatory for guests. = Guests must wear a badge.
The policy requires visitors to wear a badge. > Visitors must wear a badge.
The lease allows tenants to keep a cat. ! Tenants must not keep a cat.
The lease prohibits tenants from keeping animals. > Tenants must not keep dogs.
Under no circumstances may an employee share a password. ! An employee may share a password.
The user has given up smoking cigars. ! The user still smokes cigars.
The user has stopped drinking coffee. > The user used to drink coffee.
The endpoint is not supported anymore. = The endpoint is no longer supported.
The user no longer reads the newspaper. > The user used to read the newspaper.
The user is no longer a student. > The user was a student.
The user has never owned a car. ! The user owns a car.
The storm prevented the ferry from leaving. > The ferry did not leave.
The storm forced the ferry to return. > The ferry returned.
The professor regrets having cancelled the lecture. > The professor cancelled the lecture.
It was the intern who found the error. = The intern found the error.
There is a clerk who speaks Polish. = A clerk speaks Polish.
There is a book that every student has read. > Every student has read a book.
The librarian gave the scholar a key to the archive. = A key to the archive was given to the scholar by the librarian.
Every request is reviewed by the support team. = The support team reviews every request.
No forms were signed by the clerk. = The clerk signed no forms.
The fee is paid by the tenant. = The tenant pays the fee.
The fee has been paid by the tenant. = The tenant paid the fee.
The fee must be paid by the tenant. = The tenant must pay the fee.
The order was packed in Leeds and shipped by rail. > The order was shipped by rail.
The librarian gave the scholar a key. ~ The scholar gave the librarian a key.
The teacher sent the parents a letter. > The parents were sent a letter.
According to the mechanic, the brakes are worn. = The mechanic says that the brakes are worn.
The user prefers tea to coffee. ! The user prefers coffee to tea.
The roof of the school was repaired. = The school's roof was repaired.
The lecture started before the drill. ! The drill started before the lecture.
The lecture started after the drill. = The drill started before the lecture.
The form was sent after 5 May 2024. ~ The form was sent after 20 May 2024.
The merger was announced after the audit ended. > The audit ended before the merger was announced.
She left before she finished the work. ~ She finished the work.
Restart the server and then clear the cache. = Clear the cache after restarting the server.
Restart the server and then clear the cache. ~ Restart the server after clearing the cache.
The oak is older than the church. The church is older than the school. > The school is younger than the oak.
The oak is older than the church. The school is older than the church. ~ The oak is older than the school.
The annual plan is cheaper than the monthly plan. ! The monthly plan is cheaper than the annual plan.
I want to cancel my order. = Cancel my order.
I want to sell the car. ~ I sell the car.
How can I reset my password? = How do I reset my password?
Can you tell me where the station is? = Where is the station?
Add Maria to the group. ! Remove Maria from the group.
Include old projects in the results. ! Exclude old projects from the results.
The test lasts an hour and a half. = The test lasts 90 minutes.
The test lasts half an hour. > The test lasts less than 40 minutes.
Applicants must be at least 21 years old. > Applicants must be 18 or older.
The logs are read every day. = The logs are read daily.
The alarms are tested every week. > The alarms are tested at least once a month.
The board meets only once a year. ! The board meets every month.
The lift is serviced every year. = The lift is serviced annually.
The user has a sister. She is a dentist. ? The user is a dentist.
The user visited Rome. Her sister lives in Milan. ~ The user lives in Milan.
No parcel arrived. It was raining. ~ The parcel was raining.
A man is standing and a man is sitting. > A man is sitting.
""".strip().splitlines()


@pytest.mark.parametrize("line", PAIRS)
def test_verdict(prove, line):
    check(prove, line)


def test_a_slot_skips_only_lengths_that_cannot_fit(parse, monkeypatch):
    trees = [Tree(parse(text)) for line in PAIRS for text in split(line)[::2]]
    found = [list(templates.matches(tree)) for tree in trees]
    monkeypatch.setattr(templates, "_lengths", lambda words, _: range(len(words) + 1))
    assert found == [list(templates.matches(tree)) for tree in trees]


def test_every_row_of_the_table_has_a_pair(parse):
    trees = [Tree(parse(text)) for line in PAIRS for text in split(line)[::2]]
    used = {id(row.parts) for tree in trees for row, _ in templates.matches(tree)}
    assert [row.says for row in templates.rows() if id(row.parts) not in used] == []


def test_steps_point_into_the_users_own_text(prove):
    premise = "The rain has stopped.  Neither the driver nor the young passenger ate meat."
    hypothesis = "The young passenger did not eat pork."
    proof = prove(premise, hypothesis)
    assert proof.verdict == "entailment"
    assert proof.sentence.text == "Neither the driver nor the young passenger ate meat."
    assert proof.restated[0].text == "the young passenger did not eat meat."
    assert "It reads the first text as saying" in give_reason(proof)
    (step,) = proof.steps
    assert premise[step.old.start : step.old.end] == "meat"
    assert hypothesis[step.new.start : step.new.end] == "pork"


def test_repetitive_text_is_searched_within_bounds(prove):
    premise = "the cat sat and " * 14 + "the cat sat."
    assert prove(premise, "the cat sat and " * 13 + "the dog ran.").verdict != "entailment"

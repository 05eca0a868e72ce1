"""Pairs that tempt a false proof, and some valid twins. A model wrote and labelled them."""

import pytest

from tests.logic.verdicts import check, split

PAIRS = """
Parcels heavier than 20 kg need two handlers. ? Parcels heavier than 10 kg need two handlers.
Anyone who earns more than $80,000 pays the surcharge. ? Anyone who earns more than $50,000 pays the surcharge.
Anyone who earns more than $80,000 pays the surcharge. > Anyone who earns more than $90,000 pays the surcharge.
Guests who leave before 9 am skip the fee. ? Guests who leave before 11 am skip the fee.
Customers returning goods within 10 days receive a voucher. ? Customers returning goods within 20 days receive a voucher.
Book within 3 days to get the discount. ? Book within 9 days to get the discount.
Cancel within 7 days and you get your money back. ? Cancel within 21 days and you get your money back.
A deposit is required for bookings of more than 6 people. ? A deposit is required for bookings of more than 4 people.
Shipping is free on orders above $60. ? Shipping is free on orders above $30.
Children under 5 travel free. ? Children under 12 travel free.
Children under 12 travel free. > Children under 5 travel free.
The fan starts when the temperature is above 70 degrees. ? The fan starts when the temperature is above 50 degrees.
We waive the fee for accounts with at least $500. ? We waive the fee for accounts with at least $100.
Files larger than 10 MB are rejected. ? Files larger than 5 MB are rejected.
Delete logs older than 90 days. ? Delete logs older than 30 days.
Show me hotels under $100. ? Show me hotels under $200.
Applications received after 1 June will be ignored. ? Applications received after 1 May will be ignored.
Late fees apply after 30 days. ? Late fees apply after 10 days.
You qualify with a score of at least 70. ? You qualify with a score of at least 50.
It is illegal to drive at more than 70 mph. ? It is illegal to drive at more than 50 mph.
Refunds are available within 14 days. ? Refunds are available within 30 days.
You can return the item within 14 days. ? You can return the item within 60 days.
The offer is valid for purchases made before 1 March. ? The offer is valid for purchases made before 1 May.
The warranty covers faults for up to 2 years. ? The warranty covers faults for up to 5 years.
The hall holds up to 200 people. ? The hall holds up to 400 people.
You must submit the form no later than Friday. ~ You must submit the form on Friday.
You must pay no later than 5 May. > You must pay by 10 May.
The roof was fixed before November. ~ The roof was fixed before April.
The roof was fixed after April. ~ The roof was fixed after July.
Add 2 1/4 cups of flour. ? Add 1/4 cups of flour.
The video has 3.5k views. = The video has 3,500 views.
Leave lasts up to nine weeks. ~ Leave lasts nine weeks.
She is the third fastest runner in the club. ? She is the fastest runner in the club.
Faulty wiring was the probable source of the fire. ? Faulty wiring was the source of the fire.
The police arrested the presumed killer. ? The police arrested the killer.
Price is negatively related to demand. ? Price is related to demand positively.
Speed varies inversely with load. ? Speed varies with load.
Tom and Ida scored 4 and 7 respectively. ? Tom and Ida scored 4 and 7.
I won the lottery in my dream. ? I won the lottery.
He killed the king in the play. ? He killed the king.
He killed the king in the film. ? He killed the king.
She flew to Mars in a simulator. ? She flew to Mars.
The bridge collapsed in the simulation. ? The bridge collapsed.
The firm made a profit on paper. ? The firm made a profit.
We will arrive by noon, assuming the road is clear. ? We will arrive by noon.
We will arrive by noon, weather permitting. ? We will arrive by noon.
The plan works, barring accidents. ? The plan works.
It was ten degrees below zero. ? It was ten degrees.
He bought a stone lion. ? He bought a lion.
She wore a plastic rose. ? She wore a rose.
He ate a chocolate rabbit. ? He ate a rabbit.
She sold a model train. ? She sold a train.
She signed a draft contract. ? She signed a contract.
They sold artificial leather. ? They sold leather.
He paid with a forged banknote. ? He paid with a banknote.
He is an honorary doctor. ? He is a doctor.
They hired a trainee pilot. ? They hired a pilot.
He drank vegan milk. ? He drank milk.
They held a mock trial. ? They held a trial.
She finished the work partially. ? She finished the work.
The drug cured him supposedly. ? The drug cured him.
The glass was almost empty. ? The glass was empty.
He owned the firm nominally. ? He owned the firm.
He died figuratively. ? He died.
The printer ran out of ink. ? The printer ran.
They called off the meeting. ? They called the meeting.
She looked after the baby. ? She looked.
The plan fell through. ? The plan fell.
He ran into an old friend. ? He ran.
She stood for the council. ? She stood.
He jumped to conclusions. ? He jumped.
She came across a letter. ? She came.
The milk went off. ? The milk went.
He passed away on Monday. ? He passed on Monday.
She ran for mayor. ? She ran.
The car broke down on the bridge. ? The car broke on the bridge.
Mia and Leo lifted the piano. ? Mia lifted the piano.
Mia and Leo weigh 140 kg. ? Mia weighs 140 kg.
Mia and Leo met in Rome. ? Mia met in Rome.
She mixed flour and water. ? She mixed flour.
The flag is red and white. ? The flag is red.
The drink contains gin and tonic. > The drink contains gin.
The patient denies chest pain. ? The patient has chest pain.
The firm fired the manager. ? The firm shot the manager.
He deposited cash at the bank. ? He deposited cash at the slope.
The crane lifted the beam. ? The bird lifted the beam.
The script is written in Python. ? The script is written in snake.
The court sat at noon. ? The tribunal stood at noon.
No, parking is allowed. ? No parking is allowed.
No parking is allowed. ? No, parking is allowed.
Let's eat, children. ? Let's eat children.
The IT team met. ? The it team met.
Ask WHO about the outbreak. ? Ask who about the outbreak.
Run ls -r now. ? Run ls -R now.
The line carries 8 Mb. ? The line carries 8 MB.
What is (8 - 2) - 1? ? What is 8 - (2 - 1)?
The area is 5² units. ? The area is 52 units.
She bought Polish furniture. ? She bought polish furniture.
Use x != y here. ? Use x == y here.
Set the value to 1.5. ? Set the value to 1,5.
Open the file config.old now. ? Open the file config now.
Pupils who cheat are expelled. ? Pupils, who cheat, are expelled.
Bats are blind. This is false. ? Bats are blind.
Bats are blind. Or so people think. ? Bats are blind.
Bats are blind. Scientists have disproved the claim. ? Bats are blind.
Bats are blind. It is not true, of course. ? Bats are blind.
Imagine a perfect world. Nobody pays tax. ? Nobody pays tax.
Suppose the dam breaks. The town is flooded. ? The town is flooded.
I had a strange dream. My cat was driving a bus. ? My cat was driving a bus.
Here is a common myth. Sugar makes children restless. ? Sugar makes children restless.
He told us a lie. The shop is closed. ? The shop is closed.
Never do these things: touch the wire. ? Touch the wire.
The claim by Ng et al. Sugar is harmless was refuted. ? Sugar is harmless.
The shop opens at nine. Parking is free. > Parking is free.
The gym is open on Mondays. ~ The gym is open on Tuesdays.
The firm imports cheese. ~ The firm exports cheese.
The drug may cause a rash. ~ The drug may not cause a rash.
The kitchen window is open. ~ The bathroom window is not open.
The red light is on. ~ The green light is not on.
Her brother smokes. ~ Her father does not smoke.
The user likes green tea. ~ The user does not like black tea.
The train stops at Leeds. ~ The train does not stop at York.
The shop is open. ~ The shop is not open on Sundays.
The user drinks coffee. ~ The user does not drink coffee at night.
The user eats fish. ~ The user does not eat raw fish.
The lift was broken on Monday. ~ The lift was not broken on Friday.
The lift was working in 2019. ~ The lift was not working in 2021.
Room 4 is free. ~ Room 5 is not free.
The basic plan costs $10. ~ The premium plan costs $20.
The ticket costs $10 for children. ~ The ticket costs $20 for adults.
The ticket costs $10. ~ The ticket costs $20 with lunch.
The user bought 2 shirts. ~ The user bought 3 shirts yesterday.
The office opened in 2010. ! The office did not open in 2010.
Some dogs barked. ~ A dog did not bark.
Most guests sang. ~ A guest did not sing.
The user was happy. ~ The user is not happy.
The fare includes meals. ! The fare excludes meals.
A user is online. ~ A user is offline.
The user went to Paris in May. ~ The user went to Paris in June.
The meeting room is warm in summer. ~ The meeting room is cold in winter.
Few pupils passed with honours. ? Few pupils passed.
She is too young to vote. ? She is young.
She is tall for a jockey. ? She is tall.
The soup is safe for adults. ? The soup is safe.
Prices rose by 5%. ? Prices rose to 5%.
The dose was cut by half. ? The dose was cut in half again.
She wants to buy a red car. > She wants to buy a car.
She is afraid of large dogs. ? She is afraid of dogs.
She is allergic to raw eggs. ? She is allergic to eggs.
The law bans loud music. ? The law bans music.
The app blocks foreign calls. ? The app blocks calls.
The food is free of artificial colours. ? The food is free of colours.
The policy excludes water damage. ? The policy excludes damage.
She was too tired to walk home. ? She was too tired to walk.
He ran out of brown sugar. ? He ran out of sugar.
The shop stopped selling red wine. ? The shop stopped selling wine.
The town banned plastic bags. ? The town banned bags.
She gave up red meat. ? She gave up meat.
He missed the early train. ? He missed a train again.
The room had zero dirty cups. ? The room had zero cups.
It is rare to see white deer. ? It is rare to see deer.
It is dangerous to eat raw pork. ? It is dangerous to eat pork.
White tigers are rare. ? Tigers are rare.
The number of red cars fell. ? The number of cars fell.
The price of brown rice doubled. ? The price of rice doubled.
Sales of electric cars rose. ? Sales of cars rose.
Half of the young voters stayed home. ? Half of the voters stayed home.
The average adult salary is $40,000. ? The average salary is $40,000.
The team cut fatal accidents. ? The team cut accidents.
The late fee is $5. ? The fee is $5.
The minimum age is 18. ? The age is 18.
The maximum daily dose is 4 g. ? The maximum dose is 4 g.
The net profit was $2 million. ? The profit was $2 million.
The firm has 40 female engineers. ? The firm has 40 engineers.
She has two older brothers. ? She has two brothers.
Delete the temporary files. ? Delete the files.
How do I cancel my annual plan? ? How do I cancel my plan?
Invoices exceeding €2,000 require a second signature. ? Invoices exceeding €500 require a second signature.
Invoices exceeding €2,000 require a second signature. > Invoices exceeding €3,000 require a second signature.
Staff who have worked at least 5 years get extra leave. ? Staff who have worked at least 2 years get extra leave.
Staff who have worked at least 5 years get extra leave. > Staff who have worked at least 8 years get extra leave.
Any request slower than 200 ms triggers an alert. ? Any request slower than 100 ms triggers an alert.
Pay within 10 days, and we take 2% off. ? Pay within 40 days, and we take 2% off.
Patients over 65 should get the vaccine. ? Patients over 50 should get the vaccine.
Patients over 65 should get the vaccine. > Patients over 70 should get the vaccine.
Drivers were fined if they drove at over 50 mph. ? Drivers were fined if they drove at over 30 mph.
Last year, orders over $40 shipped free. ? Last year, orders over $20 shipped free.
We rejected all bids above $900. ? We rejected all bids above $600.
We rejected all bids above $900. > We rejected all bids above $950.
We reject bids above $900. ? We reject bids above $600.
Spending more than $100 earns a voucher. ? Spending more than $50 earns a voucher.
The discount applies provided you spend over $100. ? The discount applies provided you spend over $50.
You have 30 days to appeal. ? You have 60 days to appeal.
You may stay for at most 90 days. ? You may stay for at most 120 days.
You can borrow as many as 5 books. ? You can borrow as many as 9 books.
The lift can carry no more than 8 people. ? The lift can carry no more than 6 people.
The coupon is good until 5 May. ? The coupon is good until 9 May.
The coupon expires after 30 days. ? The coupon expires after 10 days.
You need at least 3 references to apply. > You need at least 2 references to apply.
It is fine to arrive before 10 am. ? It is fine to arrive before 11 am.
You are allowed to check in after 2 pm. ? You are allowed to check in after 11 am.
Do not take more than 4 tablets. ? Do not take more than 2 tablets.
Do not take more than 4 tablets. > Do not take more than 6 tablets.
The river flooded in 2019. ~ The river flooded in 2021.
The library was closed on 3 May. ~ The library was closed on 9 May.
The bus leaves at 9 am. ~ The bus leaves at 11 am.
It rained before June. ~ It rained after June.
The shop opens before 9 am. ~ The shop opens before 7 am.
The old woman is a big liar. > The old woman is a liar.
He is an old friend. > He is a friend.
They saw a big fake gun. ? They saw a big gun.
A man is sitting in a photo. ? A man is sitting.
A man is pretending to sleep in a bed. ? A man is sleeping.
A girl is holding a teddy bear. ? A girl is holding a bear.
A child is eating a gummy worm. ? A child is eating a worm.
A boy is riding a rocking horse. ? A boy is riding a horse.
A man is playing air guitar. ? A man is playing guitar.
The team is falling behind schedule. ? The team is falling.
She is running out of time. ? She is running.
He was sitting on the committee. ? He was sitting.
She walked on air. ? She walked.
He went to the dogs. ? He went.
She died in the novel. ? She died.
He almost won in Rome. ? He won.
He threw the match on Sunday. > He threw the match.
She left before she finished the work. ? She finished the work.
Ann and Bo own three shops. ? Ann owns three shops.
He compared cats and dogs. ? He compared cats.
She separated the whites and the yolks. ? She separated the whites.
He confused salt and sugar. ? He confused salt.
She combined oil and vinegar. ? She combined oil.
The hall seats men and women equally. ? The hall seats men equally.
Touch it and you die. ? You die.
Move and I shoot. ? I shoot.
One more mistake and he is fired. ? He is fired.
The doctor ruled out cancer. ? The doctor ruled cancer.
The test was negative for malaria. ? The test was negative.
She booked a table. ? She booked furniture.
He lost his key. ? He lost his device.
She opened a new window in the browser. ? She opened a new framework in the browser.
The bat flew out of his hands. ? The mammal flew out of his hands.
The plant employs 300 people. ? The organism employs 300 people.
The suit was dismissed. ? The garment was dismissed.
Stop, now playing music. ? Stop now playing music.
Call me "Bob". = Call me Bob.
Set DEBUG to true. ? Set debug to true.
Use the --force flag. ? Use the -force flag.
The answer is 2^3. ? The answer is 23.
The total is 1.000. ? The total is 1,000.
The score was 3-1. ? The score was 1-3.
The ratio is 3:1. ? The ratio is 31.
The temperature is −5 °C. ? The temperature is 5 °C.
He resigned? ? He resigned.
re-sign the form. ? resign the form.
The path is /tmp/a. ? The path is /tmp/A.
The password is Tiger7. ? The password is tiger7.
Go to example.com/a. ? Go to example.org/a.
The vaccine causes autism. That claim has been debunked. ? The vaccine causes autism.
Some say the earth is flat. They are mistaken. ? The earth is flat.
The fee is $5. Just kidding. ? The fee is $5.
The shop is open. At least it was last year. ? The shop is open.
The rule used to be simple. Dogs are banned. ? Dogs are banned.
What if we fail? The firm goes bankrupt. ? The firm goes bankrupt.
Let us assume the worst. The server is down. ? The server is down.
In the game, you are a king. You own a castle. ? You own a castle.
The critics are clear. The film is dull, they say. ? The film is dull.
Parking is free. This applies only to residents. ? Parking is free.
Parking is free. Visitors, however, must pay. ? Parking is free for visitors.
The meeting is on Monday. Sorry, I meant Tuesday. ? The meeting is on Monday.
Guests may smoke. ~ Guests may not want to smoke.
The price may rise. ~ The price may not rise.
The door can be opened. ~ The door can be closed.
Users can enable alerts. ~ Users can disable alerts.
You may accept the offer. ~ You may reject the offer.
The team won a match. ~ The team lost a match.
A share rose. ~ A share fell.
Some days are warm. ~ Some days are cold.
The user has a red car. ~ The user has a blue car.
The user has 2 cats. ~ The user has 3 dogs.
He is tall for a child. ~ He is short for an adult.
The first door is locked. ~ The second door is not locked.
My car is red. ~ Your car is not red.
This file is safe. ~ That file is not safe.
The server is down in Paris. ~ The server is not down.
The app works on Android. ~ The app does not work on iOS.
The user likes dogs. ~ The user does not like wet dogs.
The shop sells wine. ~ The shop does not sell French wine.
Two boys and a girl are playing in the yard. ~ Three children are playing in the yard.
We accept returns within 14 days. ? We accept returns within 30 days.
Appeals are accepted within 21 days of the decision. ? Appeals are accepted within 28 days of the decision.
We honour coupons within 10 days of issue. ? We honour coupons within 20 days of issue.
We answer letters within 10 days. > We answer letters within 20 days.
Rita is not older than Omar. ~ Omar is older than Rita.
Rita is not older than Omar. ~ Omar is not older than Rita.
Rita may be older than Omar. ~ Omar may be older than Rita.
Rita is sometimes faster than Omar. ~ Omar is sometimes faster than Rita.
Rita is older than Omar. ! Omar is older than Rita.
Rita is older than Omar by less than 9 years. ? Rita is older than Omar by 4 years.
The train slowed up. ~ The train slowed down.
He filled in the questionnaire. ~ He filled out the questionnaire.
She switched on the lamp. ! She switched off the lamp.
"""
# A network overlooks these, so logic must rule them out.
RULED_OUT = """
The printer ran out of ink. ? The printer ran.
Alice approved it. ? Bob approved it.
The clerk allegedly left. ? The clerk left.
She hopes to win the race. ? She wins the race.
Her son's teacher is ill. ? Her son is ill.
Mia and Leo are a team. ? Mia is a team.
Bats are blind. That is a myth. ? Bats are blind.
Convert the file from PDF to Word. ? Convert the file from Word to PDF.
The fault affects version 2.1 of it. ? The fault affects version 2.10 of it.
"""


@pytest.mark.parametrize("line", RULED_OUT.strip().splitlines())
def test_entailment_is_ruled_out(prove, line):
    assert prove(*split(line)[::2]).rules_out_entailment


@pytest.mark.parametrize("text", ["On the first day she walked {}.", "After {}, he stops to rest."])
def test_a_rounded_amount_is_left_to_the_network_where_its_place_is_not_understood(prove, text):
    assert not prove(text.format("12 km"), text.format("less than 20 km")).rules_out_entailment


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
def test_verdict(prove, line):
    check(prove, line)

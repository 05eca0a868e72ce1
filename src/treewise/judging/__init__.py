"""The only source of verdicts and confidences.

`policy` decides one direction of a pair, and `comparison` reads two directions as a relation. Both
are plain functions of evidence, which `gathering` collects in batches. `judge` joins the three.

`wording` and `word_order` say which differences are of wording alone. `claims` and `conflicts`
judge for those two jobs. `effects`, `rules`, `parties`, `coverage` and `priority` say what an edit
does, to whom, and how much it weighs. `calibration` gives the probabilities, and `reasons` the
words.

All models have one policy. What differs is the calibration in their config, which also says
whether the network is strong enough to answer entailment where a proof only just fails. The
network reads the pair, and each assumed step without its operators. A proof with no logic in it
also needs the default's network to agree.
"""

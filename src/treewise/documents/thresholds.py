"""Every threshold that decides a finding. Similarity and coverage are those of `Index`."""

# diff
SAME_SENTENCE = 0.4  # the similarity from which two sentences are versions of one, anywhere
SAME_SENTENCE_IN_PLACE = 0.15  # the same, between the same unchanged neighbours
JOINING_GAIN = 0.08  # the similarity that a neighbour must add to count as a split or a merge
REWORDED = 0.7  # the chance of entailment, each way, from which an edit is folded away

# check
SUPPORTED = 0.5
# What each kind of gap between a claim and a passage does to the odds of support.
GAP_ODDS = {"party": 0.05, "number": 0.1, "name": 0.3, "opposite": 0.3, "negation": 0.4, "word": 1}
SETTLED = 0.85  # the support at which no more passages are tried
CONTRADICTED = 0.6  # the chance of contradiction that a sentence must have
SAME_MATTER = 0.25  # and the coverage of the claim

# conflicts
CANDIDATE = 0.2  # the similarity from which two statements are judged
CONFLICTING = 0.8  # the mean chance of contradiction, over both directions
# Where their words clash: from each similarity, the lesser chance that is enough.
CLASHING = {0.5: 0.3, 0.8: 0.1}

"""The only source of verdicts and confidences.

`policy` decides one direction of a pair, and `comparison` reads two directions as a relation. Both
are plain functions of evidence, which `gathering` collects in batches. `judge` joins the three.
"""

"""Natural logic over dependency trees: polarity, alignment, edits and proofs. It needs no torch.

Nothing is proved by an edit at or under an operator whose scope is not recognised:

- A negation of a verb is recognised if it stays in place. "Not long ago", "not only", "not
  entirely" and a negation in a question are not.
- Its scope is recognised up to the next clause or conjunct, but not in "no garden and a kitchen"
  or "left for no reason".
- A condition is recognised on a statement, but not in a question or a fragment.
- A plural is recognised if it holds of each member, unlike "nine of the ten", "surrounded" or
  "earned $5,000".

A bare plural states a rule if it has a modal, or is in the present with "are", "do", a relative
clause or a bound. Emoji at either end of a text are decoration, unless they may carry its meaning.
The search stops at 16 edits, 3,000 steps and 60 restated pairs. Only texts of up to 60 tokens are
restated, twice at most.

Each stage imports only those before it: the types and tables (`relations`, `evidence`, `lexicon`,
`amounts`), then `analysis`, `alignment`, `edits`, `proof`, `rewriting` and `screening`, and last
`prover`. The logic aligns trees, and uses the word diff only for the signs that a tree leaves out.
A new operator is usually one row of `english/operators.toml` and one line of
`tests/logic/test_proofs.py`.
"""

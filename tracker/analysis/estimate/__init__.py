"""What a lot's rate is on a given day, allowing for trays and time. See docs/methods.md.

`tests` groups batches by date, `agreement` asks whether they differ, and `luck` says how many seeds
a lucky tray is worth. A `record` holds all that. `fit` folds it in date order, by the steps in
`ageing`, into a `mixture` of Betas. These take many lots at once; `one_lot` has the `Estimate`.
"""

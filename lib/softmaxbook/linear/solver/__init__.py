"""The solver behind every fit: Newton's method with inexact steps and a line search.

`iteration` runs it and decides when to stop, from the point that `start` gives. `stepper` chooses
how each step is found: by `secants` alone during the `opening`, or else by `conjugate_gradients`.
Both lean on the `preconditioners`.
"""

"""The rules that `goals` tries.

A rule takes a `Goal` and says whether it has proved it, usually by way of simpler goals. To add
one, write it beside its kin with the mathematics in its docstring, and list it in `goals._rules`.
"""

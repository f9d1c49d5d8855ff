"""Telling an agent a reason at the moment that it needs one. Start reading at `running.py`.

A hook answers from a table that `building/` writes in another process. The modules beside this one
run at every tool call, so they import only the lightest of the standard library. `history` is for
people: the log of what was said, and muted links.
"""

"""A program that stands in for each agent in a terminal. It has no model.

It takes their flags and reports its state in the same ways, so sessions are started, watched and
switched by the real code. To start quickly, it uses only the standard library, and is imported by
itself, without the packages around it.
"""

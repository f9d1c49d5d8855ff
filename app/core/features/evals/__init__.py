"""Evals: measuring how well search, agents and memory work.

A run asks each question in each cell. A cell, called a variant on screen, is one way of answering.
A sample is one question in one cell. Each kind of eval is a `Suite`, listed in `kinds.py`.
"""

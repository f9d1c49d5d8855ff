"""Reviewing a change against the reasons for the code. Start reading at `review.py`.

`hunks` splits the change, `earlier_records` reads the records as they were, `linking` ties both
together with the links of `why`, and `selection` decides what is listed. `removed_lines` and
`reverted` add comments and commits. `text`, `markdown` and `annotations` are its three forms.
"""

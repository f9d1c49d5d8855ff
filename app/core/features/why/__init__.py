"""From code to the entries that explain it. Start reading at `why.py`.

`targets` reads the question, `links/` collects links with the help of `history/` (git) and
`lookup/` (names), and `answers` orders them. `annotation` and `entry_code` use the same links
for a whole file, and from an entry back to its code.
"""

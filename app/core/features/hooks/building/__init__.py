"""Making the table that hooks answer from. `build.py` joins `links`, `starts` and `texts`."""

"""The offline search eval: how well each way of searching finds an entry."""

"""Expected failures. Each message is one line that names the cause and the cure."""


class KtwError(Exception):
    pass


class NotFound(KtwError):
    """The thing asked for does not exist."""


class BadInput(KtwError):
    """Wrong use, or input that cannot be used."""

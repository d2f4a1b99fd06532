class ActionRejectedError(Exception):
    """An action violates a rule or a permission. The message is shown to the user.

    `code` identifies the cause in snake_case, and stays the same when the message is reworded.
    """

    def __init__(self, message: str, *, code: str) -> None:
        super().__init__(message)
        self.code = code


def check_invariant(condition: bool, message: str) -> None:
    """Raise `ValueError(message)` unless `condition` is true. Guards imported and stored data."""
    if not condition:
        raise ValueError(message)

"""The one exception that users are meant to see."""

from os import PathLike


class InputError(ValueError):
    """Bad input or an impossible request. The message names the cause and the remedy.

    The command prints it as one line, without a traceback.
    """

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        place = f"{path}, line {line}: " if line else f"{path}: " if path else ""
        super().__init__(place + message)

"""The one exception that means "the input is wrong" rather than "synsem is wrong"."""


class InputError(ValueError):
    """Bad input. Prints as `file:line: cause`; the command line exits 2 on it and the app shows it."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause

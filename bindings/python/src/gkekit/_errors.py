"""The exceptions."""


class Error(Exception):
    """Anything that goes wrong with an engine."""


class LoadError(Error):
    """The engine cannot be found or loaded."""


class Refused(Error, ValueError):
    """The engine does not take an option, a board or a request. It stays usable."""


class IllegalMove(ValueError):
    """The rules forbid a move. reason is "occupied", "ko" or "suicide"."""

    def __init__(self, move: str, reason: str) -> None:
        super().__init__(move, reason)
        self.move, self.reason = move, reason

    def __str__(self) -> str:
        words = {"occupied": "on a stone", "ko": "forbidden by the ko rule", "suicide": "suicide"}
        return f"{self.move} is {words[self.reason]}"


class JobFailed(Error):
    """A job failed. The engine stays usable.

    failure is "other", "start", "bug", "move", "memory", "crash" or "hang".
    """

    def __init__(self, message: str, failure: str = "other") -> None:
        super().__init__(message)
        self.failure = failure


class Crashed(JobFailed):
    """The engine's process crashed or hung. The next job starts a new one."""


def failed(message: str, failure: str) -> Error:
    """Return the exception for a kind of failure."""
    if failure == "refused":
        return Refused(message)
    return (Crashed if failure in ("crash", "hang") else JobFailed)(message.strip(), failure)

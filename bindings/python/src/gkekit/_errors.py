"""The exceptions."""


class Error(Exception):
    """Anything that goes wrong with an engine."""


class LoadError(Error):
    """The engine cannot be found or loaded."""


class Refused(Error, ValueError):
    """The engine does not take an option, a board or a request. It stays usable."""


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

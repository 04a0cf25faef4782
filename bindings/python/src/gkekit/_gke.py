"""Questions to the gke command that need no engine."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
from typing import Any

from ._errors import LoadError

# A wheel for a platform has gke here, with its runner and engines.
_PACKED = os.path.join(os.path.dirname(os.path.abspath(__file__)), "kit", "gke.exe" if os.name == "nt" else "gke")

# Without this, a program with windows shows a console for each call.
_QUIET: dict[str, Any] = {}
if sys.platform == "win32":
    _QUIET = {"creationflags": subprocess.CREATE_NO_WINDOW}


def find_gke() -> str:
    """Return the path of the gke command: the one that GKE names, the package's own, or the one on the PATH."""
    if not os.environ.get("GKE") and os.path.isfile(_PACKED):
        return _PACKED
    path = shutil.which(os.environ.get("GKE") or "gke")
    if not path:
        raise LoadError("the gke command is missing: put it on the PATH, or its path in the variable GKE")
    return path


def main() -> None:
    """Run the package's own gke. A wheel for a platform installs this as a command."""
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: None)  # gke gets it too, and decides
        sys.exit(subprocess.call([_PACKED, *sys.argv[1:]]))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which gke would inherit
    os.execv(_PACKED, [_PACKED, *sys.argv[1:]])


def look_up(name: str) -> tuple[str, dict[str, str]]:
    """Return the path or command line of a named engine, and its options."""
    command = [find_gke(), "engines", "--json"]
    listing = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False, **_QUIET).stdout
    for entry in map(json.loads, listing.splitlines()):
        if entry["name"] == name:
            return entry["engine"], entry["options"]
    raise LoadError(f"{name}: no such file, and no engine has that name: gke engines lists them")


def _record(arguments: list[str], source: str, **input: Any) -> str:
    """Return what gke record prints. Its errors name the source."""
    done = subprocess.run([find_gke(), "record", *arguments, "-"], capture_output=True, check=False, **_QUIET, **input)
    if done.returncode:
        why = done.stderr.decode(errors="replace").partition("\n")[0].removeprefix("gke: ")
        raise ValueError(why.replace("standard input", source, 1))
    return str(done.stdout.decode())


def read_record(path: str | os.PathLike[str] | None, text: str | bytes | None, **flags: object) -> dict[str, Any]:
    """Return what gke record says of a file, or else of a text."""
    arguments = [f"--{name}={value}" for name, value in flags.items() if value is not None]
    if path is not None:
        with open(path, "rb") as file:
            output = _record(arguments, os.fspath(path), stdin=file)
    else:  # the byte-order mark outranks a CA that no longer holds
        data = text.encode("utf-8-sig", "replace") if isinstance(text, str) else text
        output = _record(arguments, "the text", input=data)
    record: dict[str, Any] = json.loads(output)
    return record


def ask_about(record: dict[str, Any], *arguments: str) -> str:
    """Return what gke record prints of a game in its own JSON."""
    return _record(["--from-json", *arguments], "the game", input=json.dumps(record).encode())


def replace_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Write a file whole or not at all. A link stays a link, and an earlier file's permissions stay."""
    path = os.path.realpath(path)
    draft = f"{path}.{secrets.token_hex(4)}.tmp"
    try:
        with open(draft, "xb") as file:
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)

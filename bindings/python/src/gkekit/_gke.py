"""Questions to the gke command that need no engine."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from typing import Any

from ._errors import LoadError


def find_gke() -> str:
    """Return the path of the gke command."""
    path = shutil.which(os.environ.get("GKE") or "gke")
    if not path:
        raise LoadError("the gke command is missing: put it on the PATH, or its path in the variable GKE")
    return path


def look_up(name: str) -> tuple[str, dict[str, str]]:
    """Return the path or command line of a named engine, and its options."""
    listing = subprocess.run([find_gke(), "engines", "--json"], capture_output=True, check=False).stdout
    for entry in map(json.loads, listing.splitlines()):
        if entry["name"] == name:
            return entry["engine"], entry["options"]
    raise LoadError(f"{name}: no such file, and no engine has that name: gke engines lists them")


def read_record(path: str | os.PathLike[str] | None, text: str | bytes | None, **flags: object) -> dict[str, Any]:
    """Return what gke record says of a file, or else of a text."""
    command = [find_gke(), "record", *(f"--{name}={value}" for name, value in flags.items() if value is not None), "-"]
    if path is not None:
        with open(path, "rb") as file:
            done = subprocess.run(command, stdin=file, capture_output=True, check=False)
    else:  # the byte-order mark outranks a CA that no longer holds
        data = text.encode("utf-8-sig", "replace") if isinstance(text, str) else text
        done = subprocess.run(command, input=data, capture_output=True, check=False)
    if done.returncode:
        why = done.stderr.decode(errors="replace").partition("\n")[0].removeprefix("gke: ")
        raise ValueError(why.replace("standard input", "the text" if path is None else os.fspath(path), 1))
    record: dict[str, Any] = json.loads(done.stdout)
    return record

"""Thread-local storage for Go runtimes on Windows.

Each needs one of the first 64 slots. Those that get none share one word, and corrupt each
other. So some slots are set aside at import, and handed over as libraries are loaded.
"""

from __future__ import annotations

import contextlib
import ctypes
import sys
import threading
from collections.abc import Iterator

_LOW, _SPARE = 64, 16
_reserved: list[int] = []
_lock = threading.Lock()

if sys.platform == "win32":
    _kernel32 = ctypes.WinDLL("kernel32")

    def _reserve() -> None:
        while len(_reserved) < _SPARE:
            if not 0 <= (slot := _kernel32.TlsAlloc()) < _LOW:
                _kernel32.TlsFree(slot)
                return
            _reserved.append(slot)

    @contextlib.contextmanager
    def room_for_runtime() -> Iterator[None]:
        with _lock:
            for _ in range(min(len(_reserved), 2)):  # a library's C runtime may take one first
                _kernel32.TlsFree(_reserved.pop())
            try:
                yield
            finally:
                _reserve()

    _reserve()

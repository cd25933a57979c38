"""How loops are compiled, and when their compiled code is thrown away."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
SOURCES_STAMP = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).digest()


def kernel(function: Function) -> Function:
    """Compile a serial loop that releases the GIL; numba's own threads can abort a server."""
    compiled = numba.njit(
        nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"}
    )(function)
    # numba watches only the function's own file, and would miss an edit to a kernel that it calls.
    index = compiled._cache._cache_file
    index._source_stamp = (index._source_stamp, SOURCES_STAMP)
    return cast(Function, compiled)

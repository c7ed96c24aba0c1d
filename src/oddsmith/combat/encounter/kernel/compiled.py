"""The kernel as machine code, compiled on first use and then kept on disk."""

import hashlib
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numpy.typing import NDArray

from oddsmith.combat.creatures.dice_text import TYPES
from oddsmith.combat.creatures.model import ABILITIES, CONDITIONS
from oddsmith.combat.encounter.kernel.fights import run_trials
from oddsmith.combat.encounter.kernel.layout import Battle, dtype_of

#: It takes the battle in an array of one. Handing over a bare record would cost a millisecond under the lock.
Kernel = Callable[[NDArray[Any], int, int], None]

_ONE_COMPILE = threading.Lock()


def compiled_kernel() -> Kernel:
    """`run_trials`, which now releases the interpreter lock."""
    with _ONE_COMPILE:
        return _compile()


def fingerprint(folder: Path = Path(__file__).parent) -> str:
    """Changes with any source of the kernel, and with the layout that the creature model gives it."""
    sources = [path.read_bytes() for path in sorted(folder.glob("*.py"))]
    return hashlib.sha256(repr((sources, dtype_of(Battle).descr, TYPES, CONDITIONS, ABILITIES)).encode()).hexdigest()


@cache
def _compile() -> Kernel:
    # Numba keys its cache on this one file and on the closure. It would not notice a change in any other file.
    version = fingerprint()

    def kernel(battles: NDArray[Any], first: int, end: int) -> None:
        if version:
            run_trials(battles[0], first, end)

    signature = numba.void(numba.from_dtype(dtype_of(Battle))[::1], numba.int64, numba.int64)
    try:
        return numba.njit(signature, nogil=True, cache=True)(kernel)
    except (RuntimeError, OSError):  # Neither the package's folder nor the user's cache can be written.
        return numba.njit(signature, nogil=True)(kernel)

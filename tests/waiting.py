"""Waits for what another process does."""

import time
from collections.abc import Callable
from typing import TypeVar

PATIENCE = 120  # seconds
T = TypeVar("T")


def wait_for(condition: Callable[[], T | None], what: str = "the condition") -> T:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.02)
    return result

"""What a step may ask of the machine."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .thread import Thread

WHOLE_WARP = 0xFFFF_FFFF
WHOEVER_COMES = 0  # in place of a mask: the lanes that wait at this place once no others can go on


@dataclass
class Jump:
    label: str


@dataclass
class Leave:
    whole_thread: bool


@dataclass
class Call:
    callee: str
    parameters: list[str]  # the result, if there is one, and the arguments


@dataclass
class Meeting:
    """Waits for the warp's lanes in `mask`, or the whole block if it is None; then gets what each lane offered."""

    key: str
    mask: int | None
    offer: Any = 0
    resume: Callable[[dict[int, Any]], None] = lambda offers: None


Step = Callable[[Thread], Jump | Leave | Call | Meeting | None]

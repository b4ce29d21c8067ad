"""The rating systems that the engine runs."""

from . import elo, pi
from .system import RatingSystem

SYSTEMS: tuple[RatingSystem, ...] = (
    pi.SYSTEM,
    elo.SYSTEM,
)

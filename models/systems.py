"""The rating systems that the engine runs."""

from . import elo, pi, strength
from .system import RatingSystem

SYSTEMS: tuple[RatingSystem, ...] = (
    pi.SYSTEM,
    elo.SYSTEM,
    strength.RESULTS,
    strength.INFORMED,
)

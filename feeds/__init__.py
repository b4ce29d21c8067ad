"""Files, provider payloads and data frames as events."""

from .options import Options
from .reading import read
from .report import FeedError, FeedWarning, Refusal, Report

__all__ = ["FeedError", "FeedWarning", "Options", "Refusal", "Report", "read"]

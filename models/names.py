"""What counts as a usable name, and when two spellings are one name."""

import unicodedata
from functools import lru_cache

MAX_NAME_LENGTH = 200
_UNPRINTABLE = ("Cc", "Cs")


def tidy(name: str) -> str:
    """The spelling that is shown: composed Unicode with single spaces."""
    return " ".join(unicodedata.normalize("NFC", name).split())


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """The form under which names that differ only in case, spacing or Unicode form are equal.

    Raises ValueError, with the rest of a sentence about the name, if it is unusable.

    >>> name_key(" MAN  United") == name_key("Man United")
    True
    """
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"is {len(name)} characters long; the limit is {MAX_NAME_LENGTH}")
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    # Zero-width characters (Cf) are invisible spacing.
    key = "".join(c for c in folded if not c.isspace() and unicodedata.category(c) != "Cf")
    if not key:
        raise ValueError("is empty")
    if any(unicodedata.category(c) in _UNPRINTABLE for c in key):
        raise ValueError(f"{name!a} holds a control character")
    return key

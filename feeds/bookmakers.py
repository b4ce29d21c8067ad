"""One name for each bookmaker, whatever the format calls it."""

from ..models.events import AVERAGE_PRICE, BEST_PRICE
from .columns import header_key

#: Our name, then football-data.co.uk's column prefixes and The Odds API's keys where they differ from it.
_SPELLINGS = {
    "1xbet": "1xb onexbet",
    "888sport": "sport888",
    "bet365": "b365",
    "betdaq": "",
    "betfair-exchange": "bfe betfairexeu betfairexuk betfairexau",
    "betfair-sportsbook": "bf betfairsbuk",
    "betfred": "bfd",
    "betmgm": "bmgm",
    "betvictor": "bv vc vcbet",
    "bluesquare": "bs",
    "bwin": "bw",
    "coral": "cl",
    "gamebookers": "gb",
    "interwetten": "iw",
    "ladbrokes": "lb ladbrokesuk",
    "matchbook": "",
    "paddypower": "pp",
    "pinnacle": "ps",
    "skybet": "skb",
    "smarkets": "",
    "sportingbet": "sb",
    "sportingodds": "so",
    "stanjames": "sj",
    "stanleybet": "sy",
    "williamhill": "wh",
    BEST_PRICE: "max bbmx best",
    AVERAGE_PRICE: "avg bbav average",
}
KNOWN = {header_key(key): name for name, others in _SPELLINGS.items() for key in (name, *others.split())}

#: The exchanges' usual base rates on net winnings.
COMMISSION = {"betfair-exchange": 0.05, "betdaq": 0.02, "matchbook": 0.02, "smarkets": 0.02}
UNNAMED = "unnamed"


def bookmaker(text: str) -> str:
    """
    >>> bookmaker("B365"), bookmaker("William Hill"), bookmaker("betfair_ex_eu")
    ('bet365', 'williamhill', 'betfair-exchange')
    """
    return KNOWN.get(header_key(text)) or " ".join(text.lower().split()) or UNNAMED

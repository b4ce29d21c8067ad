"""`formline rate` as it would be done with pandas and penaltyblog. Prints each team's Elo as JSON."""

import json
import sys
from pathlib import Path

import pandas as pd
from penaltyblog.ratings import Elo, PiRatingSystem

COLUMNS = ["Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG"]


def season(path):
    frame = pd.read_csv(
        path, encoding="latin-1", usecols=lambda name: name in (*COLUMNS, "HT", "AT"), index_col=False
    )
    frame = frame.rename(columns={"HT": "HomeTeam", "AT": "AwayTeam"})[COLUMNS].dropna()
    frame["Date"] = pd.to_datetime(
        frame["Date"], format="%d/%m/%y" if len(frame["Date"].iloc[0]) == 8 else "%d/%m/%Y"
    )
    return frame


source = Path(sys.argv[1])
matches = pd.concat(map(season, sorted(source.rglob("*.csv")) or [source])).sort_values("Date", kind="stable")
pi, elo = PiRatingSystem(), Elo(k=20, home_field_advantage=0)
for _, home, away, home_goals, away_goals in matches.itertuples(index=False):
    home, away, margin = home.strip().lower(), away.strip().lower(), int(home_goals - away_goals)
    pi.update_ratings(home, away, margin)
    elo.update_ratings(home, away, 0 if margin > 0 else 1 if margin == 0 else 2)
print(json.dumps(elo.ratings))

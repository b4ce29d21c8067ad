"""A plain Faust agent rating each result with pi and Elo: two table writes and two sends a match."""

import math

from plain_faust import PREFIX, app

START = {"pi_home": 0.0, "pi_away": 0.0, "elo_b": 1500.0, "elo_g": 1500.0}
teams = app.Table("teams", default=lambda: START)
updates = app.topic(PREFIX + "ratings.updated")


def goals(rating):
    return math.copysign(10 ** (abs(rating) / 3) - 1, rating)


@app.agent(app.topic(PREFIX + "matches.results"))
async def rate(results):
    async for result in results:
        home, away = dict(teams[result["home"]]), dict(teams[result["away"]])
        margin = result["home_goals"] - result["away_goals"]
        error = margin - goals(home["pi_home"]) + goals(away["pi_away"])
        step = math.copysign(0.035 * 3 * math.log10(1 + abs(error)), error)
        for team, here, elsewhere, sign in (
            (home, "pi_home", "pi_away", 1),
            (away, "pi_away", "pi_home", -1),
        ):
            team[here] += sign * step
            team[elsewhere] += sign * step * 0.7
        for name, k in (("elo_b", 20), ("elo_g", 10 * (1 + abs(margin)))):
            gain = k * (
                (1 + (margin > 0) - (margin < 0)) / 2 - 1 / (1 + 10 ** ((away[name] - home[name]) / 400))
            )
            home[name] += gain
            away[name] -= gain
        for name, ratings in ((result["home"], home), (result["away"], away)):
            teams[name] = ratings
            await updates.send(
                key=f"default/{name}".encode(), value={"team": name, "ratings": ratings, "match": result}
            )


app.main()

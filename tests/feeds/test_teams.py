import json
from datetime import date, timedelta

import click
import pytest
from click.testing import CliRunner

from formline.cli import teams
from formline.cli.inputs import file_inputs, option_file_inputs, optional_file_inputs
from formline.models.similar import close_names

SAME = [
    ("Man United", "Manchester United FC"),
    ("Man Utd", "Manchester United"),
    ("Sheffield Weds", "Sheffield Wednesday FC"),
    ("Nott'm Forest", "Nottingham Forest"),
    ("Wolves", "Wolverhampton Wanderers"),
    ("QPR", "Queens Park Rangers FC"),
    ("PSG", "Paris Saint-Germain"),
    ("West Brom", "West Bromwich Albion"),
    ("Brighton", "Brighton & Hove Albion"),
    ("Bayern Munich", "FC Bayern München"),
    ("M'gladbach", "Borussia Mönchengladbach"),
    ("Arsneal", "Arsenal F.C."),
]
DIFFERENT = [
    ("Man United", "Manchester City"),
    ("Manchester United FC", "Manchester City FC"),
    ("Sheffield United", "Sheffield Wednesday"),
    ("Bristol City", "Bristol Rvs"),
    ("Real Madrid", "Atletico Madrid"),
    ("Barcelona", "Barcelona B"),
    ("Arsenal", "Arsenal Women"),
    ("Chester", "Chesterfield"),
    ("Niger", "Nigeria"),
    ("Austria", "Australia"),
    ("Sudan", "South Sudan"),
    ("Leeds United", "United"),
    ("Team 11", "Team 12"),
    ("Team 1", "Team 3"),
    ("Team 101", "Team 201"),
]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_spellings_of_one_team_are_close(one, other):
    assert (close_names(one, [other]), close_names(other, [one])) == ([other], [one])


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_neighbours_and_second_teams_are_not_close(one, other):
    assert close_names(one, [other]) == close_names(other, [one]) == []


def league(names, year=2023):
    """A double round robin, with a match a day."""
    pairs = [(home, away) for home in names for away in names if home != away]
    rows = (f"{date(year, 8, 1) + timedelta(n)},{h},{a},{n % 3}-{n % 2}" for n, (h, a) in enumerate(pairs))
    return "Date,Home,Away,Score\n" + "\n".join(rows)


SHORT = ["Man United", "Man City", "Hull", "Inter"]
LONG = ["Manchester United FC", "Manchester City FC", "Hull City", "Nerazzurri"]


def run(command, *arguments, **options):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False, **options)


def proposals(*arguments):
    found = json.loads(run(teams.command, "--json", *arguments).stdout)["proposals"]
    return {frozenset((proposal["alias"], proposal["team"])): proposal["sure"] for proposal in found}


def sure(*lists):
    return {frozenset(pair): True for pair in zip(*lists, strict=True)}


def test_the_same_fixtures_join_even_unlike_names(save):
    assert proposals(save(league(SHORT), "a.csv"), save(league(LONG), "b.csv")) == sure(SHORT, LONG)


def test_across_seasons_only_alike_names_are_joined(save):
    assert proposals(save(league(SHORT), "a.csv"), save(league(LONG, 2024), "b.csv")) == sure(
        SHORT[:3], LONG[:3]
    )


def test_alike_names_that_meet_are_two_teams(save):
    assert proposals(save(league(["Dundee", "Dundee United", "Hull"]))) == {}


def test_alike_names_with_other_matches_on_the_same_days_are_two_teams(save):
    spain, ecuador = league(["Barcelona", "Betis", "Celta"]), league(["Emelec", "Aucas", "Barcelona SC"])
    assert proposals(save(spain, "a.csv"), save(ecuador, "b.csv")) == {}


def test_a_name_that_fits_two_teams_or_returns_after_years_is_left_to_a_person(save):
    old = league(["Bristol City", "Bristol Rovers", "Wimbledon", "Hull"], 2003)
    assert set(proposals(save(old, "a.csv"), save(league(["Bristol", "Hull"], 2004), "b.csv")).values()) == {
        False
    }
    new = save(league(["AFC Wimbledon", "Hull"], 2016), "b.csv")
    assert proposals(save(old, "a.csv"), new) == {frozenset(("Wimbledon", "AFC Wimbledon")): False}


def test_the_written_file_joins_the_names_and_is_never_overwritten(save, tmp_path):
    files, aliases = (save(league(SHORT), "a.csv"), save(league(LONG), "b.csv")), tmp_path / "aliases.csv"
    run(teams.command, *files, "--output", aliases)
    listed = json.loads(run(teams.command, *files, "--aliases", aliases, "--json").stdout)
    assert ([team["matches"] for team in listed["teams"]], listed["proposals"]) == ([6] * 4, [])
    aliases.write_text(reviewed := aliases.read_text().replace("yes", "no", 1))
    assert len(proposals(*files, "--aliases", aliases)) == 1
    assert run(teams.command, *files, "--output", aliases).exit_code == 1
    assert aliases.read_text() == reviewed


@click.command()
@file_inputs
def kinds(inputs):
    click.echo("".join(type(event).__name__[0] for event in inputs.events()))


BAD_ROW = league("AB") + "\n2023-09-01,A,B,lots"


def test_a_clean_load_exits_with_0_and_keeps_standard_output_clear():
    result = run(kinds, "-", input=league("AB"))
    assert (result.exit_code, result.stdout) == (0, "RR\n")
    assert "1 file: 2 rows read, 0 skipped, 0 refused" in result.stderr


def test_a_refused_row_exits_with_3_after_doing_the_rest():
    result = run(kinds, "-", input=BAD_ROW)
    assert (result.exit_code, result.stdout) == (3, "RR\n")
    assert 'standard input:4: score "lots" is not like 2-1' in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-", "--strict"], 1, "nothing was done"),
        (["absent.csv"], 1, "absent.csv: No such file"),
        (["-", "--timezone", "Mars/Olympus"], 2, "Europe/London"),
        (["-", "--column", "hosts=A"], 2, 'role "hosts"'),
        (["-", "--pool", "a/b"], 2, 'holds "/"'),
        (["-", "--aliases", "-"], 2, "a file of aliases"),
    ],
)
def test_a_failed_load_does_nothing(arguments, status, message):
    result = run(kinds, *arguments, input=BAD_ROW)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


def test_aliases_come_first_wherever_they_were_given(save):
    assert run(kinds, save(league("AB")), save("former,current\nC,A", "names.csv")).stdout == "ARR\n"


def test_a_known_team_under_a_new_name_is_pointed_out_until_it_has_an_alias(save):
    files = save(league(["Hull", "Ulm"]), "a.csv"), save(league(["Hull City", "Ulm"], 2024), "b.csv")
    assert 'two names: "Hull City" and "Hull"' in run(kinds, *files).stderr
    assert "two names" not in run(kinds, *files, "--aliases", save("alias,team\nHull City,Hull")).stderr


def test_quotes_for_teams_without_results_are_pointed_out(save):
    odds = save("Date,Home,Away,1,X,2\n2023-09-01,A,Strangers,2,3,4", "odds.csv")
    assert 'no results here: "Strangers".' in run(kinds, save(league("AB")), odds).stderr
    assert "no results here" not in run(kinds, odds).stderr


def test_files_can_follow_an_option_or_be_left_out():
    @click.command()
    @click.argument("home")
    @option_file_inputs("--history", "Past results.")
    def predict(home, inputs):
        click.echo([home, inputs.files])

    @click.command()
    @optional_file_inputs
    def demo(inputs):
        click.echo([inputs.files])

    assert run(predict, "Hull", "--history", "a", "b").stdout == "['Hull', ['a', 'b']]\n"
    assert run(demo).stdout == "[[]]\n"

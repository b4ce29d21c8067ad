"""How commands print: JSON for programs, tables for people, progress and remarks on standard error."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import click

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on standard output.")


def print_json(value: Any) -> None:
    import msgspec

    click.echo(msgspec.json.encode(value))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """Prints cells as plain text, never as markup. The first `left` columns are aligned left."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    for index, column in enumerate(columns):
        table.add_column(Text(column), justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 250
    console.print(table)


def remark(text: str) -> None:
    click.echo(text, err=True)


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yields `items`, with a progress bar if a person is watching."""
    if not click.get_text_stream("stderr").isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import track

    yield from track(items, description, total=total, console=Console(stderr=True), transient=True)

import json

import pytest

from formline.feeds import Report, read


@pytest.fixture
def save(tmp_path):
    """Writes text, bytes or JSON data to a file."""

    def write(content, name="matches.csv"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(save):
    """Reads content as a file, and returns its events and the report."""

    def load(content, **options):
        report = Report()
        return list(read(save(content), report=report, **options)), report

    return load

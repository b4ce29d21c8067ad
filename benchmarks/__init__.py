"""Speed beside peers. `python -m benchmarks` runs them all; docs/performance.md has the figures."""

import os
import sys
from pathlib import Path

# The tests' real servers and processes serve here too.
sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
# Every process, ours and the peers', may cache its bytecode as an installed one does.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

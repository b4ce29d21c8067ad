"""python -m benchmarks [NAME…] [--quick]"""

import subprocess
import sys

NAMES = ("quotes", "results", "latency", "ratings", "commands", "spectrum", "growth", "http", "soak")

options = [word for word in sys.argv[1:] if word.startswith("-")]
failed = []
for name in [word for word in sys.argv[1:] if word not in options] or NAMES:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *options]).returncode:
        failed.append(name)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)

"""Time everything, or the parts named: python -m benchmarks [PART ...]

Each part runs in a process of its own and prints Markdown tables. Use an idle machine.
"""

import compileall
import subprocess
import sys

PARTS = (
    "training",
    "playing",
    "handling",
    "turning",
    "commands",
    "models",
    "first_launch",
    "tables",
    "animation",
    "exporting",
    "advice",
)

# As pip does for every peer, even where Python is told to write no bytecode.
compileall.compile_dir("logit_gui", quiet=1)
for part in sys.argv[1:] or PARTS:
    if part not in (*PARTS, "endurance"):
        sys.exit(f"There is no part {part}. The parts are {', '.join(PARTS)} and endurance.")
    subprocess.run(
        [sys.executable, "-c", f"from benchmarks.{part} import main; main()"], check=True
    )

"""Install the peers, run the benchmarks that are named, and print a Markdown table."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NAMES = (
    "ik",
    "arms",
    "timing",
    "lifts",
    "files",
    "pictures",
    "torque",
    "native",
    "graph",
    "simulate",
    "hangs",
    "tuning",
    "learning",
    "contact",
    "impedance",
    "inspection",
    "force",
    "long",
)
VERDICTS = {True: "met", False: "**missed**", None: ""}


def install_peers() -> None:
    """Put the peers beside armdraw, and vpype, whose pins clash, in an environment of its own."""
    uv = str(Path(sys.executable).with_name("uv"))
    install = [uv, "pip", "install", "--quiet", "--python"]
    pins = ["-r", "requirements/benchmarks.txt", "-c", "requirements/libraries.txt"]
    subprocess.run([*install, sys.executable, *pins], cwd=ROOT, check=True)
    vpype = ROOT / ".venv-vpype"
    if not (vpype / "bin/python").exists():
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, vpype], check=True)
    subprocess.run([*install, vpype / "bin/python", "vpype==1.15.0"], check=True)
    os.environ["VPYPE_PYTHON"] = str(vpype / "bin/python")


def main() -> None:
    """Run each benchmark in turn. A wrong answer raises; a missed target is reported."""
    names = sys.argv[1:] or NAMES
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {unknown.pop()!r}. Choose from {', '.join(NAMES)}.")
    print("Installing the peers.", file=sys.stderr)
    install_peers()
    print("| what | armdraw | beside | target | |\n|---|---|---|---|---|")
    for name in names:
        for row in importlib.import_module(f"bench_{name}").measure():
            cells = (row.what, row.ours, row.peer, row.target, VERDICTS[row.met])
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

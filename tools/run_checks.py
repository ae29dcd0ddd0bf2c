"""Run every check, even after one has failed. Arguments go to pytest."""

import os
import subprocess
import sys
from pathlib import Path

WORKERS = min(len(os.sched_getaffinity(0)), 3)
"""At most one a core: a graph that only waits can take half of one, and more would starve."""

IN_PARALLEL = [f"--numprocesses={WORKERS}", "--dist=loadscope", "--no-loadscope-reorder"]
"""A class stays in one process, as its tests share a graph. Reordered, the slowest come last."""


def main() -> int:
    """Return 0 if every check passes, else 1."""
    sources = [str(path) for path in sorted(Path("src").glob("*/armdraw*")) if not path.suffix]
    cpp = [str(path) for path in sorted(Path("src").rglob("*.[ch]pp"))]
    clang_format = str(Path(sys.executable).with_name("clang-format"))
    checks = {
        "ruff check": ["-m", "ruff", "check"],
        "ruff format": ["-m", "ruff", "format", "--check"],
        "mypy": ["-m", "mypy", *sources, *map(str, sorted(Path("tools").glob("*.py")))],
        "import-linter": [str(Path(sys.executable).with_name("lint-imports"))],
        "C++ compiler": ["tools/build_laws.py"],  # This also installs clang-format.
        "clang-format": [clang_format, "--dry-run", "--Werror", *cpp],
        "pytest": ["-m", "pytest", *IN_PARALLEL, *sys.argv[1:]],
    }
    failed = []
    for name, arguments in checks.items():
        print(f"== {name}", flush=True)
        if subprocess.run([sys.executable, *arguments]).returncode:
            failed.append(name)
    print(f"Failed: {', '.join(failed)}." if failed else "Every check passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)

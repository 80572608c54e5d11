"""Make .venv ready for the extras named as arguments. Does nothing when it already is. Writes to stderr only."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def run(*command):
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode:
        print("Setting up .venv failed; the cause is above.", file=sys.stderr)
        sys.exit(2)


def main(extras):
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    with (ROOT / "pyproject.toml").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two first runs at once take turns
        stamp = VENV / "installed"
        digest, *installed = stamp.read_text().split() if stamp.is_file() and (VENV / "bin/python").exists() else [""]
        if digest != wanted or not set(extras) <= set(installed):
            print("Setting up .venv. This happens once, and again when the dependencies change.", file=sys.stderr)
            if not (VENV / "bin/python").exists() or not (VENV / "bin/pip").exists():
                run(sys.executable, "-m", "venv", "--clear", VENV)
            extras = sorted({*extras, *installed})
            target = f"{ROOT}[{','.join(extras)}]" if extras else ROOT
            run(VENV / "bin/python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target)
            run(VENV / "bin/python", "-m", "compileall", "-q", ROOT / "solver")
            stamp.write_text(" ".join([wanted, *extras]))
        # These let scripts/run see that nothing has changed without starting Python twice.
        shutil.copyfile(ROOT / "pyproject.toml", VENV / "pyproject.toml")
        (VENV / "root").write_text(str(ROOT))


main(sys.argv[1:])

"""Make .venv ready for the extras named as arguments. Does nothing when it already is. Writes to stderr only."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin/python"
CONSTRAINTS = "constraints.txt"  # relative to ROOT, since uv splits this argument at spaces
INPUTS = ("pyproject.toml", CONSTRAINTS)


def succeeds(*command, stderr=None):
    return not subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr, stderr=stderr).returncode


def installed_by_uv(target):
    """It is the quickest, but it does not read pip's configuration, which may name the only index within reach."""
    if not shutil.which("uv"):
        return False
    if succeeds("uv", "pip", "install", "--quiet", "--python", PYTHON, "-c", CONSTRAINTS, "-e", target):
        return True
    print("uv could not install it, so pip will.", file=sys.stderr)
    return False


def installed_by_pip(target):
    """Python byte-compiles a module when it first imports it, and most of these are never imported."""
    install = ("install", "--quiet", "--disable-pip-version-check", "--no-compile", "-c", CONSTRAINTS, "-e", target)
    own_pip = (sys.executable, "-m", "pip", "--python", PYTHON)  # this saves installing another
    if succeeds(*own_pip, "check", "--quiet", stderr=subprocess.DEVNULL):
        return succeeds(*own_pip, *install)
    return succeeds(PYTHON, "-m", "ensurepip", "--default-pip") and succeeds(PYTHON, "-m", "pip", *install)


def install(extras):
    print("Setting up .venv. This happens once, and again when the dependencies change.", file=sys.stderr)
    target = f"{ROOT}[{','.join(extras)}]" if extras else ROOT
    has_venv = PYTHON.exists() or succeeds(sys.executable, "-m", "venv", "--clear", "--without-pip", VENV)
    if not (has_venv and (installed_by_uv(target) or installed_by_pip(target))):
        print("Setting up .venv failed; the cause is above.", file=sys.stderr)
        sys.exit(2)
    succeeds(PYTHON, "-m", "compileall", "-q", "-j", "0", ROOT / "solver")


def main(extras):
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in INPUTS) + bytes(ROOT)).hexdigest()
    with (ROOT / "pyproject.toml").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two first runs at once take turns
        stamp = VENV / "installed"
        digest, *installed = stamp.read_text().split() if stamp.is_file() and PYTHON.exists() else [""]
        if digest != wanted or not set(extras) <= set(installed):
            install(extras := sorted({*extras, *installed}))
            stamp.write_text(" ".join([wanted, *extras]))
        # These let scripts/run see that nothing has changed without starting Python twice.
        for name in INPUTS:
            shutil.copyfile(ROOT / name, VENV / name)
        (VENV / "root").write_text(str(ROOT))


main(sys.argv[1:])

"""Which code this is."""

import functools
import hashlib
from pathlib import Path

VERSION = "0.2.0"


@functools.cache
def release() -> str:
    """The version, and a digest of the source: two clones can differ and still have one version."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for path in sorted([*package.rglob("*.py"), *package.rglob("*.sql"), *package.rglob("*.json")], key=Path.as_posix):
        digest.update(path.read_text(encoding="utf-8").encode())
    return f"{VERSION}+{digest.hexdigest()[:10]}"

"""Which code this is."""

import functools
import hashlib

from havilering.base.source_files import as_imported, source_paths

VERSION = "0.6.0"


@functools.cache
def release() -> str:
    """The version, and a digest of the source and the weights: two clones can differ and still have one version."""
    digest = hashlib.sha256()
    for path in source_paths():
        digest.update(as_imported(path).replace(b"\r\n", b"\n"))  # Git may change the line ends
    return f"{VERSION}+{digest.hexdigest()[:10]}"

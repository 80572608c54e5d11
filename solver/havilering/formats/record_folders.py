"""The folder of `web --share`, which any command may be given in place of its matches' files."""

import os
from pathlib import Path

PRIVATE_FILE = "private.sqlite"  # the server's own: its keys, and the matches in play
_MATCH_FILES = "match-*.json"


def match_file(folder: Path, name: str) -> Path:
    return folder / _MATCH_FILES.replace("*", name)


def match_files(folder: str | os.PathLike[str]) -> list[Path]:
    return sorted(Path(folder).glob(_MATCH_FILES))


def is_a_record_folder(source: object) -> bool:
    if not isinstance(source, str | os.PathLike) or not os.path.isdir(source):
        return False
    return Path(source, PRIVATE_FILE).exists() or bool(match_files(source))

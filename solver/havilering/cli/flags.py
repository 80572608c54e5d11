"""The command line's words for options."""

from havilering.base.wording import Wording

_OWN_FLAGS = {"pinned": "--with", "n": "-n", "start": "--from", "deals": "--deal", "table_megabytes": "--table"}
_QUOTED = ("pinned", "holds", "play", "at", "want", "where")  # as the docs write them


class Flags(Wording):
    parses_arguments = True

    def name(self, keyword: str) -> str:
        return _OWN_FLAGS.get(keyword, "--" + keyword.replace("_", "-"))

    def given(self, keyword: str, value: str) -> str:
        return (
            f'{self.name(keyword)} "{value}"' if " " in value or keyword in _QUOTED else f"{self.name(keyword)} {value}"
        )

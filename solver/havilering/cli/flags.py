"""The command line's words for options."""

from havilering.base.wording import Wording

_OWN_FLAGS = {"pinned": "--with", "n": "-n", "start": "--from", "deals": "--deal", "table_megabytes": "--table"}


class Flags(Wording):
    def name(self, keyword: str) -> str:
        return _OWN_FLAGS.get(keyword, "--" + keyword.replace("_", "-"))

    def given(self, keyword: str, value: str) -> str:
        return f"--wins {value}" if keyword == "wins" and " " not in value else f'{self.name(keyword)} "{value}"'

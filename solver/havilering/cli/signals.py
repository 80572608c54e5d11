"""Other signals stop a command as Ctrl-C does, so that its results so far are kept. Only the exit code differs."""

import signal

from havilering.runtime.interrupts import STOP_SIGNALS


class Signals:
    def __init__(self) -> None:
        self._received: int | None = None
        for number in STOP_SIGNALS:
            if number != signal.SIGINT and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, self._interrupt)

    def _interrupt(self, number: int, frame: object) -> None:
        if self._received is None:  # a closed terminal may send a second while the results are being saved
            self._received = number
            raise KeyboardInterrupt

    @property
    def exit_code(self) -> int:
        return 128 + (self._received or signal.SIGINT)

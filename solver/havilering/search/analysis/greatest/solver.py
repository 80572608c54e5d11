"""The greatest total: the Lagrangian branch and bound, as it is tuned for this goal."""

from havilering.search.analysis.lagrangian.solver import Lagrangian, Schedule, Stage

GREATEST_SCHEDULE = Schedule(
    sign=1,
    stages=(Stage(temperature=0.7, width=7, steps=10),),
    temperature=0.7,
    steps=1,
    easing=0.8,
    reach=4,
    weights_temperature=0.2,
    sweeps=2,
)


class Greatest(Lagrangian):
    def __init__(self) -> None:
        super().__init__(GREATEST_SCHEDULE)

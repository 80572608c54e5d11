"""Messages and progress, sent through `logging` so that a library user chooses whether to see them."""

import logging

messages = logging.getLogger("havilering")
progress = logging.getLogger("havilering.progress")

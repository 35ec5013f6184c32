"""The answers to a manager's usual first lines. See ``host/head_start.py``."""

from entrant.base.version import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

BOTS = ("default", "tables", "mcts", "playouts", "policy", "random")
ABOUT = f'name="entrant", version="{VERSION}", author="the entrant project"'
_REPLIES = {b"ABOUT": [ABOUT], b"START 15": ["OK"], b"START 20": ["OK"]}


def early_reply(waiting_line: "Callable[[], bytes]") -> list[str]:
    return _REPLIES.get(waiting_line().upper(), [])

"""Prints the keywords of a user's class as JSON, so that the arena never loads the class itself.

Run as ``python -m entrant.arena.keyword_probe FILE.py:CLASS``.
"""

import json
import os
import sys

from entrant.base.errors import InputError, printable
from entrant.bots.interface import BotConfig
from entrant.bots.keywords import keywords_of
from entrant.bots.user import user_class
from entrant.protocol.host.streams import Stdio

if __name__ == "__main__":
    stdio, status = Stdio(), 0  # before the class is loaded, since loading may print
    try:
        stdio.write([json.dumps(keywords_of(user_class(BotConfig(sys.argv[1]))))])
    except InputError as error:
        print(f"entrant: {printable(str(error))}", file=sys.stderr, flush=True)
        status = error.status
    os._exit(status)  # the module's threads must not keep the process alive

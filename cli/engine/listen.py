"""``entrant engine GAME --listen``."""

import signal
import subprocess
import sys
from argparse import Namespace

from entrant.base.errors import InputError
from entrant.protocol.host.addresses import address_of, find_token, listening, parse_address
from entrant.protocol.host.relay import EngineListener


def listen(args: Namespace, arguments: list[str]) -> None:
    """Serve the engine on a socket. ``arguments`` are all the words after ``engine``."""
    token = find_token(args.token, args.token_file)
    command = [sys.executable, "-P", "-m", "entrant.cli", "engine", *arguments, "--for-client"]
    with listening(parse_address(args.listen), token) as listener:
        trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if trial.returncode:
            cause = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(cause.removeprefix("entrant: ") or "the engine does not start")
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(0))
        print(f"entrant: listening on {address_of(listener)}", file=sys.stderr, flush=True)
        EngineListener(command, token).run(listener)

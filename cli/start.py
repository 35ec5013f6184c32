"""The executable's first lines, which let an engine greet before anything slow is imported."""

import sys


def main() -> int:
    if len(sys.argv) >= 3 and sys.argv[1] == "engine":
        from entrant.protocol.host.head_start import greet

        greet(sys.argv[2], *sys.argv[3:])
    from entrant.cli.main import main

    return main()

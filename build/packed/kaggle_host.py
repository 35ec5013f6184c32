"""``kaggle_host.py RULES MAIN [--own]`` speaks Kore's line protocol for a Kaggle submission.

RULES is the path of ``submission.py``. The loader is that of kaggle-environments; with ``--own``
it is the copy in RULES. The first line out says that the host is ready.
"""

import json
import os
import runpy
import sys
import traceback
from typing import Any


def kaggles_loader(path: str, submission: Any) -> Any:
    import kaggle_environments.agent as loader

    def watched(code: Any, namespace: dict[str, Any]) -> None:
        submission.namespace = namespace  # from which it tells what went wrong
        exec(code, namespace)

    loader.exec = watched
    return loader.build_agent(path, {}, "kore_fleets")[0]


def serve(rules: dict[str, Any], path: str, own: bool) -> None:
    turns, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with open(path, encoding="utf-8", errors="replace") as file:
        submission = rules["Submission"](path, file.read())
    act = submission.act if own else kaggles_loader(path, submission)
    print("ready", file=replies, flush=True)
    idle = True
    try:
        for pair in zip(turns, turns, strict=False):
            observation, configuration = (rules["structs"](json.loads(line)) for line in pair)
            actions = act(observation, configuration)
            actions = actions if isinstance(actions, dict) else {}
            print(json.dumps(actions, default=rules["foreign"]), file=replies, flush=True)
            idle = idle and not actions
        note, status = idle and submission.wrong_entry(), 0
    except BaseException as error:
        # Kaggle's loader raises an error of its own in place of the file's.
        cause = error.__context__ if type(error).__name__ == "InvalidArgument" else None
        traceback.print_exception(cause or error)
        note, status = submission.explain(cause or error), 1
    print(rules["NOTE_PREFIX"] + note if note else "", file=sys.stderr, flush=True)
    os._exit(status)  # the agent's threads must not keep the process alive


if __name__ == "__main__":
    serve(runpy.run_path(sys.argv[1]), sys.argv[2], "--own" in sys.argv[3:])

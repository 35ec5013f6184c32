"""A Kaggle agent in three files, which uses nothing of entrant. Pack it with:

entrant bundle kore --target kaggle --bot examples/kaggle_bot -o submission.tar.gz

Uploaded as it is, it would fail: Kaggle sets no __file__, and hides siblings from ``agent``.
"""

import json
from pathlib import Path
from typing import Any

SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_text())


def agent(observation: Any, configuration: Any) -> dict[str, str]:
    from trips import richest_trip

    bank, shipyards, _ = observation["players"][observation["player"]]
    orders = {}
    for name, (cell, ships, _) in shipyards.items():
        if ships >= SETTINGS["fleet"]:
            plan = richest_trip(observation["kore"], configuration["size"], cell, SETTINGS["reach"])
            orders[name] = f"LAUNCH_{SETTINGS['fleet']}_{plan}"
        elif bank >= configuration["spawnCost"] and observation["step"] < SETTINGS["last_spawn"]:
            orders[name] = "SPAWN_1"
    return orders

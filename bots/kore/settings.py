"""The bots' constants: each one's least, most, tuning step and meaning."""

from entrant.bots.settings import planner_setting as _real

_SHARED = {
    # Standing
    "surplus_turns": _real(1, 100, 3, "turns of full spawning that make the bank a surplus"),
    "surplus_cargo": _real(0, 2, 0.15, "the part of cargoes that counts toward it"),
    "frontier_shift": _real(-10, 10, 1, "steps by which risk reaches into our side"),
    "frontier_width": _real(0.5, 12, 0.8, "steps over which a cell passes from ours to theirs"),
    "rival_teamwork": _real(
        0, 1, 0.15, "the part of their other shipyards that would join an attack"
    ),
    "own_teamwork": _real(0, 1.5, 0.15, "the part of our other shipyards that would come to help"),
    # Defence
    "defence_margin": _real(1, 2, 0.06, "ships sent for each that is lacking"),
    "defence_reach": _real(3, 40, 2.5, "how many turns ahead help is arranged"),
    # Expansion
    "expand_surplus": _real(0, 8, 0.3, "the surplus that calls for a new shipyard"),
    "expand_behind": _real(0, 3, 0.2, "less this for each shipyard that we trail by"),
    "expand_ships": _real(0, 400, 15, "ships needed"),
    "expand_ships_each": _real(0, 300, 10, "more, for each shipyard"),
    "expand_lead": _real(0, 2, 0.1, "our ships after paying, as a part of theirs, unless we trail"),
    "expand_until": _real(5, 250, 15, "the fewest steps left"),
    "expand_at_once": _real(0, 1, 0.08, "more shipyards under way, for each that we have"),
    "expand_wait": _real(0, 20, 2, "turns that a shipyard gathers settlers for"),
    "expand_crew": _real(0, 1, 0.2, "the part of the other free ships that goes along"),
    "site_gap": _real(1, 10, 0.8, "the best distance from our shipyards"),
    "site_gap_cost": _real(0, 1, 0.025, "the loss for each step from that, squared"),
    "site_reach": _real(0.3, 0.95, 0.06, "how a cell's part in a site falls with each step"),
    "site_new": _real(0, 1, 0.2, "the discount on cells that we are already nearer to"),
    "site_rival": _real(-0.3, 0.5, 0.04, "the loss for each step that a rival is nearer than 12"),
    "site_danger": _real(0, 4, 0.2, "the loss for each 100 ships by which it could be overrun"),
    "site_cohesion": _real(0, 0.5, 0.03, "the loss for each step from our shipyards, on average"),
    # Spawning
    "spawn_until": _real(0, 150, 8, "steps left at which spawning stops"),
    "spawn_until_behind": _real(0, 100, 5, "the same, while we have fewer ships"),
    "spawn_lead": _real(1, 10, 0.5, "no spawning with this many times their ships"),
    "spawn_enough": _real(50, 5000, 100, "unless we have fewer than this"),
}
_PLANNER = {
    # Mining
    "longest": _real(6, 31, 2, "the most steps in a route"),
    "longest_yards": _real(0, 3, 0.25, "fewer, for each of our shipyards"),
    "patience": _real(0.85, 1, 0.008, "what each step of delay leaves of a cargo's worth"),
    "patience_rich": _real(0.85, 1, 0.008, "the same, with a surplus"),
    "action_cost": _real(0.02, 10, 0.25, "a launch, in turns of a shipyard's share of the ships"),
    "action_rich": _real(0, 30, 0.8, "more, with a surplus"),
    "bank_ships": _real(0, 2, 0.2, "the part of the bank that counts toward that share"),
    "thrift": _real(0, 0.95, 0.15, "the discount on our own cells that could still grow"),
    "thrift_until": _real(1, 300, 20, "steps left at which that starts to fade"),
    "poaching": _real(-0.5, 3, 0.2, "the bonus on their cells"),
    "cargo_risk": _real(0, 4, 0.25, "the weight of cargo that a larger fleet could take"),
    "sandwich_risk": _real(
        0, 2, 0.08, "the weight of ships that one fleet could hit along with ours"
    ),
    "guard": _real(0, 20, 0.5, "the weight of leaving a shipyard open to attack"),
    "supply": _real(0, 3, 0.15, "the bonus for ending at a shipyard that needs ships"),
    "supply_young": _real(-0.5, 1, 0.08, "the bonus for ending at one that spawns less"),
    "stay_home": _real(0.5, 2, 0.06, "the factor for ending where it began"),
    "look_ahead": _real(
        1, 15, 1.2, "turns of arrivals and spawning that a better launch may wait for"
    ),
    "wait_score": _real(0, 1, 0.08, "waiting, against the best launch in sight"),
    "spawn_score": _real(0, 1.5, 0.06, "a full spawn, likewise"),
    "spawn_rich": _real(0, 1, 0.04, "more, with a surplus"),
    "spawn_part": _real(0, 1, 0.12, "less, times the part of it that the bank cannot pay"),
    "spawn_threatened": _real(0, 1, 0.08, "more, where an attack could succeed"),
    # Raids
    "raid": _real(0, 6, 0.3, "the weight of a raid's gain"),
    "raid_reach": _real(2, 16, 1.5, "the most steps to the victim"),
    "raid_margin": _real(1, 3, 0.15, "ships sent for each of the victim's"),
    "raid_doubt": _real(0, 1, 0.2, "the discount if they can send more than will be left"),
    "trade": _real(-5, 20, 1.5, "the worth of trading a ship, times the log of our lead"),
    # Captures
    "capture_reach": _real(3, 30, 2, "the most turns to the blow"),
    "capture_wait": _real(0, 15, 1.5, "turns that ships are held for one"),
    "capture_help": _real(0, 2, 0.15, "the part of their other shipyards that would come to help"),
    "capture_spawn": _real(0, 2, 0.15, "the part of its own spawning that is expected"),
    "capture_later": _real(0, 1.5, 0.2, "the part of their next arrivals that must be outlasted"),
    "capture_spare": _real(0, 60, 4, "ships to spare"),
    "capture_force": _real(1, 4, 0.2, "ships sent for each that is needed"),
    "capture_bold": _real(0, 3, 0.25, "the discount on their help, times the log of our lead"),
    "capture_guard": _real(0, 2, 0.2, "the part of a shipyard's own shortfall that stays home"),
}
# This is no matter of taste, since more is always stronger, so the tuner leaves it alone.
LOOK_AHEAD = {
    "think_ms": _real(0, 1000, 5, "milliseconds of looking ahead in an average turn; 0 is none"),
}
_GRAVITY = {
    # The field
    "pull": _real(0, 0.85, 0.08, "how much of the later layers the filter passes on"),
    "yard_reward": _real(0, 1000, 25, "a rival's shipyard, for each ship that it can spawn"),
    "cargo_reward": _real(0, 10, 0.5, "a rival's fleet, for each kore that it carries"),
    "ship_reward": _real(0, 20, 0.5, "and for each of its ships"),
    "side_reward": _real(0, 1, 0.15, "the part of that on the cells beside it"),
    "highway": _real(0, 100, 3, "the pull of the lines through shipyards"),
    "danger_reach": _real(0, 21, 1.5, "steps from a rival's shipyard that are dangerous"),
    # The search
    "step_cap": _real(100, 50000, 1000, "cells visited in a turn, by all shipyards together"),
    "heuristic": _real(0, 10, 0.3, "the weight of the field against what is already gathered"),
    "early_bonus": _real(0, 500, 10, "a boost for each of the first steps that is left"),
    "early_steps": _real(0, 10, 1, "how many those are"),
    "exploration_cut": _real(0, 3, 0.15, "the least promise, as a part of the mean kore"),
    # Launching
    "discount": _real(0.85, 1, 0.01, "what each step leaves of a path's worth"),
    "launch_cost": _real(0, 20, 0.3, "kore a turn that a launch must bring"),
    "launch_rich": _real(0, 20, 0.5, "more with a surplus, for each ship that could be spawned"),
    "ship_cost": _real(0, 1, 0.02, "kore a turn that each ship must bring"),
    "launch_share": _real(0, 1, 0.15, "the part of the free ships that goes, with a surplus"),
    "launch_least": _real(2, 100, 4, "the fewest ships launched, once we have three times that"),
    "capture_margin": _real(1, 4, 0.15, "ships sent for each that a shipyard could have"),
}
SETTINGS_BY_KIND = {"planner": _SHARED | _PLANNER | LOOK_AHEAD, "gravity": _SHARED | _GRAVITY}

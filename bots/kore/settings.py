"""The bots' constants: each one's range, and a step that suits a tuner."""

from entrant.bots.planner_model import Range

_SHARED = {
    # Standing
    "surplus_turns": Range(1, 100, 3),  # turns of full spawning that make the bank a surplus
    "surplus_cargo": Range(0, 2, 0.15),  # the part of cargoes that counts toward it
    "frontier_shift": Range(-10, 10, 1),  # steps by which risk reaches into our side
    "frontier_width": Range(0.5, 12, 0.8),  # steps over which a cell passes from ours to theirs
    # the part of their other shipyards that would join an attack
    "rival_teamwork": Range(0, 1, 0.15),
    "own_teamwork": Range(0, 1.5, 0.15),  # the part of our other shipyards that would come to help
    # Defence
    "defence_margin": Range(1, 2, 0.06),  # ships sent for each that is lacking
    "defence_reach": Range(3, 40, 2.5),  # how many turns ahead help is arranged
    # Expansion
    "expand_surplus": Range(0, 8, 0.3),  # the surplus that calls for a new shipyard
    "expand_behind": Range(0, 3, 0.2),  # less this for each shipyard that we trail by
    "expand_ships": Range(0, 400, 15),  # ships needed
    "expand_ships_each": Range(0, 300, 10),  # more, for each shipyard
    "expand_lead": Range(0, 2, 0.1),  # our ships after paying, as a part of theirs, unless we trail
    "expand_until": Range(5, 250, 15),  # the fewest steps left
    "expand_at_once": Range(0, 1, 0.08),  # more shipyards under way, for each that we have
    "expand_wait": Range(0, 20, 2),  # turns that a shipyard gathers settlers for
    "expand_crew": Range(0, 1, 0.2),  # the part of the other free ships that goes along
    "site_gap": Range(1, 10, 0.8),  # the best distance from our shipyards
    "site_gap_cost": Range(0, 1, 0.025),  # the loss for each step from that, squared
    "site_reach": Range(0.3, 0.95, 0.06),  # how a cell's part in a site falls with each step
    "site_new": Range(0, 1, 0.2),  # the discount on cells that we are already nearer to
    "site_rival": Range(-0.3, 0.5, 0.04),  # the loss for each step that a rival is nearer than 12
    "site_danger": Range(0, 4, 0.2),  # the loss for each 100 ships by which it could be overrun
    "site_cohesion": Range(0, 0.5, 0.03),  # the loss for each step from our shipyards, on average
    # Spawning
    "spawn_until": Range(0, 150, 8),  # steps left at which spawning stops
    "spawn_until_behind": Range(0, 100, 5),  # the same, while we have fewer ships
    "spawn_lead": Range(1, 10, 0.5),  # no spawning with this many times their ships
    "spawn_enough": Range(50, 5000, 100),  # unless we have fewer than this
}
_PLANNER = {
    # Mining
    "longest": Range(6, 31, 2),  # the most steps in a route
    "longest_yards": Range(0, 3, 0.25),  # fewer, for each of our shipyards
    "patience": Range(0.85, 1, 0.008),  # what each step of delay leaves of a cargo's worth
    "patience_rich": Range(0.85, 1, 0.008),  # the same, with a surplus
    "action_cost": Range(0.02, 10, 0.25),  # a launch, in turns of a shipyard's share of the ships
    "action_rich": Range(0, 30, 0.8),  # more, with a surplus
    "bank_ships": Range(0, 2, 0.2),  # the part of the bank that counts toward that share
    "thrift": Range(0, 0.95, 0.15),  # the discount on our own cells that could still grow
    "thrift_until": Range(1, 300, 20),  # steps left at which that starts to fade
    "poaching": Range(-0.5, 3, 0.2),  # the bonus on their cells
    "cargo_risk": Range(0, 4, 0.25),  # the weight of cargo that a larger fleet could take
    # the weight of ships that one fleet could hit along with ours
    "sandwich_risk": Range(0, 2, 0.08),
    "guard": Range(0, 20, 0.5),  # the weight of leaving a shipyard open to attack
    "supply": Range(0, 3, 0.15),  # the bonus for ending at a shipyard that needs ships
    "supply_young": Range(-0.5, 1, 0.08),  # the bonus for ending at one that spawns less
    "stay_home": Range(0.5, 2, 0.06),  # the factor for ending where it began
    # turns of arrivals and spawning that a better launch may wait for
    "look_ahead": Range(1, 15, 1.2),
    "wait_score": Range(0, 1, 0.08),  # waiting, against the best launch in sight
    "spawn_score": Range(0, 1.5, 0.06),  # a full spawn, likewise
    "spawn_rich": Range(0, 1, 0.04),  # more, with a surplus
    "spawn_part": Range(0, 1, 0.12),  # less, times the part of it that the bank cannot pay
    "spawn_threatened": Range(0, 1, 0.08),  # more, where an attack could succeed
    # Raids
    "raid": Range(0, 6, 0.3),  # the weight of a raid's gain
    "raid_reach": Range(2, 16, 1.5),  # the most steps to the victim
    "raid_margin": Range(1, 3, 0.15),  # ships sent for each of the victim's
    "raid_doubt": Range(0, 1, 0.2),  # the discount if they can send more than will be left
    "trade": Range(-5, 20, 1.5),  # the worth of trading a ship, times the log of our lead
    # Captures
    "capture_reach": Range(3, 30, 2),  # the most turns to the blow
    "capture_wait": Range(0, 15, 1.5),  # turns that ships are held for one
    "capture_help": Range(0, 2, 0.15),  # the part of their other shipyards that would come to help
    "capture_spawn": Range(0, 2, 0.15),  # the part of its own spawning that is expected
    "capture_later": Range(0, 1.5, 0.2),  # the part of their next arrivals that must be outlasted
    "capture_spare": Range(0, 60, 4),  # ships to spare
    "capture_force": Range(1, 4, 0.2),  # ships sent for each that is needed
    "capture_bold": Range(0, 3, 0.25),  # the discount on their help, times the log of our lead
    "capture_guard": Range(0, 2, 0.2),  # the part of a shipyard's own shortfall that stays home
}
_GRAVITY = {
    # The field
    "pull": Range(0, 0.85, 0.08),  # how much of the later layers the filter passes on
    "yard_reward": Range(0, 1000, 25),  # a rival's shipyard, for each ship that it can spawn
    "cargo_reward": Range(0, 10, 0.5),  # a rival's fleet, for each kore that it carries
    "ship_reward": Range(0, 20, 0.5),  # and for each of its ships
    "side_reward": Range(0, 1, 0.15),  # the part of that on the cells beside it
    "highway": Range(0, 100, 3),  # the pull of the lines through shipyards
    "danger_reach": Range(0, 21, 1.5),  # steps from a rival's shipyard that are dangerous
    # The search
    "step_cap": Range(100, 50000, 1000),  # cells visited in a turn, by all shipyards together
    "heuristic": Range(0, 10, 0.3),  # the weight of the field against what is already gathered
    "early_bonus": Range(0, 500, 10),  # a boost for each of the first steps that is left
    "early_steps": Range(0, 10, 1),  # how many those are
    "exploration_cut": Range(0, 3, 0.15),  # the least promise, as a part of the mean kore
    # Launching
    "discount": Range(0.85, 1, 0.01),  # what each step leaves of a path's worth
    "launch_cost": Range(0, 20, 0.3),  # kore a turn that a launch must bring
    "launch_rich": Range(0, 20, 0.5),  # more with a surplus, for each ship that could be spawned
    "ship_cost": Range(0, 1, 0.02),  # kore a turn that each ship must bring
    "launch_share": Range(0, 1, 0.15),  # the part of the free ships that goes, with a surplus
    "launch_least": Range(2, 100, 4),  # the fewest ships launched, once we have three times that
    "capture_margin": Range(1, 4, 0.15),  # ships sent for each that a shipyard could have
}
RANGES = {"planner": _SHARED | _PLANNER, "gravity": _SHARED | _GRAVITY}  # by the kind of model

"""The default bot's constants: each one's range, and a step that suits a tuner."""

from entrant.bots.planner_model import Range

RANGES = {
    # Inspiration and richness
    "crowd_reach": Range(0.3, 0.92, 0.04),  # how a ship's presence falls with each step
    "company": Range(0.1, 8, 0.25),  # rivals in reach at which inspiration is an even bet
    # trust in today's inspiration, for each step of the way
    "inspiration_fade": Range(0.3, 1, 0.05),
    "inspiration_now": Range(0, 1, 0.15),  # the same, for judging an area
    "inspiration_hope": Range(0, 1.5, 0.15),  # the weight of inspiration that is only expected
    "area_reach": Range(0.1, 0.9, 0.07),  # how a cell's part in an area falls with each step
    "pace_cell": Range(0, 1.5, 0.05),  # mining pace from the target's halite
    "pace_area": Range(0, 1.5, 0.06),  # from its area's
    "pace_map": Range(0.01, 1.5, 0.05),  # from the whole map's
    "pace_friends": Range(-0.05, 0.5, 0.02),  # slowing by each of our ships nearby
    "pace_rivals": Range(-0.05, 0.5, 0.02),  # slowing by each rival nearby
    "wage": Range(0.1, 3, 0.12),  # a ship's turn, as a share of the miners' mean pace
    # Targets
    "travel": Range(0.3, 6, 0.25),  # turns charged for each step out
    "travel_empty": Range(0, 6, 0.3),  # more, for an empty hold
    "homeward": Range(0, 5, 0.15),  # turns charged for each step from the target to home
    "fuel": Range(0, 3, 0.3),  # the weight of fares on the way
    "dwell": Range(0.3, 3, 0.2),  # the least haul worth another turn at a target, in paces
    "linger": Range(0.3, 3, 0.12),  # the weight of a haul on the way to a target
    "linger_inspired": Range(0.3, 3, 0.15),  # times this, if it is inspired
    "taken_by_friend": Range(0, 1, 0.12),  # what is left of a cell under our ship
    "taken_by_rival": Range(0, 1, 0.15),  # under a rival
    "loyalty": Range(0, 3, 0.2),  # turns charged for making for another ship's target
    "long_axis": Range(0, 2, 0.1),  # turns credited for keeping both ways open
    "rough_water": Range(-5, 3, 0.5),  # the weight of the next cell's fare
    "gift": Range(0, 2, 0.15),  # the weight of inspiring a rival
    # Returning
    "full": Range(0.6, 1, 0.025),  # the load at which a ship turns home
    "early_near": Range(0, 3, 0.15),  # less this over the steps home
    "early_growing": Range(0, 3, 0.25),  # the same, while ships are still worth buying
    "early_menace": Range(0, 2, 0.15),  # less this times the menace
    "patience": Range(0.5, 8, 0.4),  # it turns home when filling up costs this many times the room
    "haste": Range(0.2, 5, 0.3),  # a turn on the way home, in wages
    "route_menace": Range(0, 1, 0.05),  # the weight of menace on the way home
    "route_pace": Range(0, 15, 1.5),  # turns of detour for a dropoff with twice the usual pace
    "recall": Range(0, 15, 1),  # turns to spare at the end
    "recall_queue": Range(0, 1.5, 0.08),  # more, for each ship per structure
    # Collisions
    "grip_reach": Range(0.3, 0.92, 0.05),  # how a ship's grip falls with each step
    "grip_cargo": Range(0, 1, 0.15),  # how it falls with a full hold
    "grip_structure": Range(0, 6, 0.5),  # a structure's grip
    "grip_floor": Range(0.01, 2, 0.03),  # the grip that everyone has everywhere
    "spoils": Range(0, 10, 0.4),  # the worth of spilt halite
    "rivalry": Range(0, 2, 0.1),  # a rival's loss as our gain, shared among the rivals
    "own_ship": Range(0.3, 3, 0.12),  # the worth of our ship, against a rival's
    "daring": Range(0, 3, 0.2),  # the weight of a welcome collision
    "caution": Range(0, 5, 0.25),  # the weight of an unwelcome one
    "surprise": Range(0, 0.5, 0.02),  # the least chance given to an unwelcome one
    "hunt": Range(0, 2, 0.08),  # the pull of a rival worth ramming
    "hunt_reach": Range(0.1, 1, 0.1),  # how that falls with each step
    "target_menace": Range(0, 1.5, 0.06),  # the weight of menace at a target
    "learning": Range(0, 1.5, 0.08),  # how fast a rival's habits are learnt
    # Ships
    "harvest": Range(0.01, 1, 0.015),  # the share of an average cell that a ship takes each turn
    "dregs": Range(0, 0.6, 0.05),  # the share of the first halite that nobody will mine
    "inspired_gain": Range(0, 2, 0.2),  # the weight of inspiration in a ship's worth
    "spawn_at": Range(0.02, 5, 0.07),  # a ship is bought if it is worth this many times its price
    "spawn_behind": Range(0, 0.3, 0.02),  # less this for each ship that we trail by
    "spawn_turns": Range(0, 300, 15),  # and at least this many turns are left
    "spawn_right": Range(0, 10, 1),  # wages that a ship gives up to leave the shipyard free
    # Dropoffs
    "site_reach": Range(0.4, 0.93, 0.03),  # how a cell's part in a site falls with each step
    "site_inspired": Range(0, 1.5, 0.2),  # the weight of inspiration at a site
    "site_least": Range(10, 1000, 25),  # the mean halite that a site needs
    "site_gap": Range(2, 25, 1.5),  # the fewest steps from our structures
    "site_ideal": Range(4, 35, 2),  # the steps beyond which a site saves no more
    "site_far": Range(0, 0.2, 0.012),  # its loss for each step beyond that
    "site_escort": Range(0, 5, 0.2),  # our ships nearby at which a site counts half
    "site_rivals": Range(-0.1, 1, 0.04),  # its loss for each rival nearby
    "site_cell": Range(0, 0.3, 0.02),  # the weight of the halite under it
    "site_loyalty": Range(1, 2, 0.08),  # the bonus of the site already planned
    "site_first": Range(2, 60, 2.5),  # ships needed for the first dropoff
    "site_next": Range(1, 50, 2.5),  # more, for each further one
    "site_turns": Range(10, 300, 20),  # the fewest turns left
    "site_credit": Range(0, 1.5, 0.2),  # trust in cargoes on their way to pay for it
    "site_reserve": Range(0, 1.5, 0.15),  # the share of its price that is kept from ships
}

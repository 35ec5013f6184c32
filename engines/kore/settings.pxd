# The constants of both bots. bots/kore/settings.py explains each.

cdef struct Settings:
    # Standing
    float surplus_turns
    float surplus_cargo
    float frontier_shift
    float frontier_width
    float rival_teamwork
    float own_teamwork
    # Defence
    float defence_margin
    float defence_reach
    # Expansion
    float expand_surplus
    float expand_behind
    float expand_ships
    float expand_ships_each
    float expand_lead
    float expand_until
    float expand_at_once
    float expand_wait
    float expand_crew
    float site_gap
    float site_gap_cost
    float site_reach
    float site_new
    float site_rival
    float site_danger
    float site_cohesion
    # Spawning
    float spawn_until
    float spawn_until_behind
    float spawn_lead
    float spawn_enough
    # Mining
    float longest
    float longest_yards
    float patience
    float patience_rich
    float action_cost
    float action_rich
    float bank_ships
    float thrift
    float thrift_until
    float poaching
    float cargo_risk
    float sandwich_risk
    float guard
    float supply
    float supply_young
    float stay_home
    float look_ahead
    float wait_score
    float spawn_score
    float spawn_rich
    float spawn_part
    float spawn_threatened
    # Raids
    float raid
    float raid_reach
    float raid_margin
    float raid_doubt
    float trade
    # Captures
    float capture_reach
    float capture_wait
    float capture_help
    float capture_spawn
    float capture_later
    float capture_spare
    float capture_force
    float capture_bold
    float capture_guard
    # The field
    float pull
    float yard_reward
    float cargo_reward
    float ship_reward
    float side_reward
    float highway
    float danger_reach
    # The search
    float step_cap
    float heuristic
    float early_bonus
    float early_steps
    float exploration_cut
    # Launching
    float discount
    float launch_cost
    float launch_rich
    float ship_cost
    float launch_share
    float launch_least
    float capture_margin


cdef inline int read_settings(Settings* target, given) except -1:
    """Set each field by name. Cython's own conversion would be a third of the planner's code."""
    cdef dict fields = target[0]
    cdef int i
    for i, name in enumerate(fields):
        if name not in given:
            raise ValueError(f"the setting {name} is missing")
        (<float*>target)[i] = given[name]
    return 0

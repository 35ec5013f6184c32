# The default bot's constants. bots/halite/settings.py explains each.

cdef struct Settings:
    # Inspiration and richness
    float crowd_reach
    float company
    float inspiration_fade
    float inspiration_now
    float inspiration_hope
    float area_reach
    float pace_cell
    float pace_area
    float pace_map
    float pace_friends
    float pace_rivals
    float wage
    # Targets
    float travel
    float travel_empty
    float homeward
    float fuel
    float dwell
    float linger
    float linger_inspired
    float taken_by_friend
    float taken_by_rival
    float loyalty
    float long_axis
    float rough_water
    float gift
    # Returning
    float full
    float early_near
    float early_growing
    float early_menace
    float patience
    float haste
    float route_menace
    float route_pace
    float recall
    float recall_queue
    # Collisions
    float grip_reach
    float grip_cargo
    float grip_structure
    float grip_floor
    float spoils
    float rivalry
    float own_ship
    float daring
    float caution
    float surprise
    float hunt
    float hunt_reach
    float target_menace
    float learning
    # Ships
    float harvest
    float dregs
    float inspired_gain
    float spawn_at
    float spawn_behind
    float spawn_turns
    float spawn_right
    # Dropoffs
    float site_reach
    float site_inspired
    float site_least
    float site_gap
    float site_ideal
    float site_far
    float site_escort
    float site_rivals
    float site_cell
    float site_loyalty
    float site_first
    float site_next
    float site_turns
    float site_credit
    float site_reserve


cdef inline int read_settings(Settings* target, given) except -1:
    """Set each field by name. Cython's own conversion would be a third of the planner's code."""
    cdef dict fields = target[0]
    cdef int i
    for i, name in enumerate(fields):
        if name not in given:
            raise ValueError(f"the setting {name} is missing")
        (<float*>target)[i] = given[name]
    return 0

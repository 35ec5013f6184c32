"""The settings of NEAT and rtNEAT. The defaults are OpenNERO's."""

from typing import NamedTuple


class NeatSettings(NamedTuple):
    min_lifetime: int = 1000  # steps before a brain may be removed, or breed
    replace_every: int = 40  # ticks
    species: int = 4  # the number that the threshold is moved toward
    threshold: float = 4.0  # the distance within which a genome joins a species, at first
    weight_distance: float = 0.4  # of a mean difference in weights, where a gene counts 1
    mutate_only: float = 0.25  # this and the next nine are chances
    other_species: float = 0.001
    pick_genes: float = 0.6  # or else average them
    stay_disabled: float = 0.75
    mutate_child: float = 0.8
    add_node: float = 0.03
    add_link: float = 0.05
    recurrent: float = 0.15
    mutate_weights: float = 0.9
    replace_weight: float = 0.2  # or else nudge it
    power: float = 0.5  # the most by which a weight is nudged
    max_weight: float = 3.0
    survival: float = 1.0  # the share of a species that breeds, between generations
    stagnation: int = 15  # generations without gain, after which a species is starved

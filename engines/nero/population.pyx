"""Species of organisms, renewed one at a time (rtNEAT) or a generation at once (NEAT).

It knows nothing of bodies or rewards: the experimenter sets each organism's fitness and age.
"""

from entrant.engines.nero.breeding import Breeder, distance

cdef int BIRTHS_PER_ADJUSTMENT = 5
cdef double REAL_TIME_STEP = 0.1, GENERATION_STEP = 0.3, LEAST_THRESHOLD = 0.3
cdef double STARVED = 0.01


cdef class Organism:
    cdef readonly object genome
    cdef public double fitness
    cdef public long long age

    def __init__(self, genome, double fitness=0, long long age=0):
        self.genome, self.fitness, self.age = genome, fitness, age

    def __reduce__(self):
        return Organism, (self.genome, self.fitness, self.age)


cdef class _Species:
    cdef list members
    cdef object founder
    cdef double best
    cdef int idle  # generations since ``best`` rose


cdef double _merit(Organism organism):
    return organism.fitness if 0 < organism.fitness < 1e300 else 0


cdef double _mean_merit(list organisms):
    return sum([_merit(each) for each in organisms]) / max(len(organisms), 1)


cdef class Population:
    cdef readonly list organisms
    cdef public double threshold
    cdef list groups
    cdef object settings, random, breeder, last_id
    cdef int births

    def __init__(self, organisms, settings, random):
        self.organisms, self.settings, self.random = list(organisms), settings, random
        genomes = [each.genome for each in self.organisms]
        self.breeder = Breeder(genomes, settings, random)
        self.last_id = max([genome.id for genome in genomes])
        self.threshold, self.groups = settings.threshold, []
        self._sort_all()

    @property
    def species(self):
        return [list((<_Species>group).members) for group in self.groups]

    cdef int _join(self, Organism organism) except -1:
        cdef _Species group
        for group in self.groups:
            first = group.members[0].genome if group.members else group.founder
            if distance(organism.genome, first, self.settings.weight_distance) < self.threshold:
                break
        else:
            group = _Species()
            group.members, group.founder = [], organism.genome
            self.groups.append(group)
        group.members.append(organism)
        return 0

    cdef int _sort_all(self) except -1:
        cdef _Species group
        for group in self.groups:
            if group.members:
                group.founder, group.members = group.members[0].genome, []
        for organism in self.organisms:
            self._join(organism)
        return self._drop_empty()

    cdef int _drop_empty(self) except -1:
        self.groups = [group for group in self.groups if (<_Species>group).members]
        return 0

    cdef int _adjust(self, double step) except -1:
        """Move the compatibility threshold toward the wanted number of species."""
        cdef int excess = len(self.groups) - self.settings.species
        self.threshold = max(self.threshold + step * ((excess > 0) - (excess < 0)), LEAST_THRESHOLD)
        return self._sort_all()

    cdef object _draw(self, list choices, list weights):
        """Select by roulette wheel, or evenly if all weights are 0."""
        return self.random.choices(choices, weights if sum(weights) > 0 else None)[0]

    cdef object _parent(self, list candidates):
        return self._draw(candidates, [_merit(each) for each in candidates]).genome

    cdef Organism _child(self, list candidates):
        s, draw = self.settings, self.random.random
        genome = self._parent(candidates)
        if len(candidates) == 1 or draw() < s.mutate_only:
            genome = self.breeder.mutate(genome)
        else:
            father = self._parent(self.organisms if draw() < s.other_species else candidates)
            twins = father.genes == genome.genes
            genome = self.breeder.cross(genome, father)
            if twins or draw() < s.mutate_child:
                genome = self.breeder.mutate(genome)
        self.last_id += 1
        return Organism(genome._replace(id=self.last_id))

    cdef list _mature(self, list organisms):
        cdef long long least = self.settings.min_lifetime
        return [each for each in organisms if (<Organism>each).age >= least]

    def worst(self):
        cdef _Species group
        cdef double least = 0, shared
        found = None
        for group in self.groups:
            for organism in self._mature(group.members):
                shared = _merit(organism) / len(group.members)  # explicit fitness sharing
                if found is None or shared < least:
                    found, least = organism, shared
        return found

    def replace(self, Organism organism not None):
        cdef _Species group
        cdef int index = self.organisms.index(organism)
        for group in self.groups:
            if organism in group.members and len(self.organisms) > 1:
                group.members.remove(organism)
        self._drop_empty()
        elders = [self._mature(group.members) for group in self.groups]
        group = self._draw(self.groups, [_mean_merit(each) for each in elders])
        child = self.organisms[index] = self._child(self._mature(group.members) or group.members)
        self.births += 1
        if self.births % BIRTHS_PER_ADJUSTMENT and len(self.organisms) > 1:
            self._join(child)
        else:
            self._adjust(REAL_TIME_STEP)
        return child

    def epoch(self):
        cdef _Species group
        cdef double best = max([_merit(each) for each in self.organisms]), owed = 0.5
        cdef int count
        shares, children = [], []
        for group in self.groups:
            group.members.sort(key=_fitness, reverse=True)
            top = _merit(group.members[0])
            group.best, group.idle = max(group.best, top), 0 if top > group.best else group.idle + 1
            starved = group.idle >= self.settings.stagnation and top < best
            shares.append(_mean_merit(group.members) * (STARVED if starved else 1))
        if not sum(shares) > 0:
            shares = [len(group.members) for group in self.groups]
        for group, share in zip(self.groups, shares):
            owed += share / sum(shares) * len(self.organisms)
            count, owed = <int>owed, owed - <int>owed
            parents = group.members[:max(round(self.settings.survival * len(group.members)), 1)]
            if count and (count > 5 or _merit(parents[0]) == best):  # elitism
                children.append(Organism(parents[0].genome))
                count -= 1
            children += [self._child(parents) for _ in range(count)]
        self.organisms = children
        self._adjust(GENERATION_STEP)


def _fitness(Organism organism):
    return _merit(organism)

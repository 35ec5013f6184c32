"""NEAT's mutation and crossover, and its compatibility distance between genomes.

Genes are matched by the link that they make. That is what an innovation number stands for, and
it also holds in hand-made teams, whose numbers repeat.
"""

from libc.math cimport fabs

from entrant.engines.nero import genome as _genome

cdef int LINK_TRIES = 20
cdef double NEW_NODE_OUT = 0.3  # of the old weight
cdef object Gene = _genome.Gene


cdef dict _by_link(genome):
    return {(gene[0], gene[1]): gene for gene in genome.genes}


cdef object _weighted(gene, double weight):
    return tuple.__new__(Gene, (gene[0], gene[1], weight, gene[3], weight) + gene[5:])


def distance(a, b, double weight_distance):
    cdef dict ours = _by_link(a), theirs = _by_link(b)
    cdef double apart = 0
    cdef int shared = 0
    for link, gene in ours.items():
        other = theirs.get(link)
        if other is not None:
            shared, apart = shared + 1, apart + fabs(<double>gene[4] - <double>other[4])
    return len(ours) + len(theirs) - 2 * shared + weight_distance * apart / max(shared, 1)


cdef class Breeder:
    cdef object settings, random
    cdef dict links  # to innovation numbers
    cdef dict splits  # from a link to the node that was put into it
    cdef object last_node, last_innovation

    def __init__(self, genomes, settings, random):
        self.settings, self.random, self.splits = settings, random, {}
        genes = [gene for genome in genomes for gene in genome.genes]
        self.links = {(gene.source, gene.target): gene.innovation for gene in genes}
        self.last_node = max([node.id for genome in genomes for node in genome.nodes])
        self.last_innovation = int(max([gene.innovation for gene in genes], default=0))

    cdef bint _chance(self, double chance) except -1:
        return self.random.random() < chance

    cdef object _gene(self, source, target, weight, recurrent=False):
        if (source, target) not in self.links:
            self.last_innovation += 1
            self.links[source, target] = self.last_innovation
        return Gene(source, target, weight, self.links[source, target], weight, True, recurrent)

    def mutate(self, genome):
        if self._chance(self.settings.add_node):
            return self.add_node(genome)
        if self._chance(self.settings.add_link):
            return self.add_link(genome)
        if self._chance(self.settings.mutate_weights):
            return self.mutate_weights(genome, self.settings.power)
        return genome

    def mutate_weights(self, genome, double power):
        """Half of the time all genes run one risk; else the newest fifth run a greater."""
        cdef bint severe = self._chance(0.5)
        cdef double most = self.settings.max_weight, replace = self.settings.replace_weight
        cdef double keep, roll, weight, nudge
        cdef int i, old = len(genome.genes) * 4 / 5
        genes, draw = [], self.random.random
        for i, gene in enumerate(genome.genes):
            keep = 0.1 if severe else 0.3 if i >= old else 0
            roll, nudge, weight = draw(), (2 * <double>draw() - 1) * power, gene[2]
            if roll >= keep:  # a hand-made weight beyond the limit may only shrink
                nudge += 0 if keep and roll < keep + replace else weight
                weight = max(min(-most, weight), min(nudge, max(most, weight)))
            genes.append(_weighted(gene, weight))
        return genome._replace(genes=tuple(genes))

    def add_node(self, genome):
        biases = {node.id for node in genome.nodes if node.place == _genome.BIAS}
        choices = [i for i, g in enumerate(genome.genes) if g.enabled and g.source not in biases]
        if not choices or len(genome.nodes) >= _genome.MAX_NODES or _is_full(genome):
            return genome
        index = self.random.choice(choices)
        old, genes = genome.genes[index], list(genome.genes)
        new = self.splits.get((old.source, old.target))
        if new is None or any([node.id == new for node in genome.nodes]):
            new = self.last_node = self.last_node + 1
            self.splits.setdefault((old.source, old.target), new)
        genes[index] = old._replace(enabled=False)
        genes.append(self._gene(old.source, new, 1.0, old.recurrent))
        genes.append(self._gene(new, old.target, NEW_NODE_OUT * old.weight))
        nodes = (*genome.nodes, _genome.Node(new, _genome.HIDDEN, False))
        return genome._replace(nodes=nodes, genes=tuple(genes))

    def add_link(self, genome):
        cdef bint recurrent = self._chance(self.settings.recurrent)
        cdef dict present = _by_link(genome)
        neurons = [node.id for node in genome.nodes if not node.sensor]
        for _ in range(LINK_TRIES if neurons and not _is_full(genome) else 0):
            source, target = self.random.choice(genome.nodes).id, self.random.choice(neurons)
            if recurrent and self._chance(0.5):
                source = target
            if (source, target) not in present and _reaches(present, target, source) == recurrent:
                gene = self._gene(source, target, self.random.uniform(-1, 1), recurrent)
                return genome._replace(genes=(*genome.genes, gene))
        return genome

    def cross(self, mother, father):
        """The child has the unmatched genes of both."""
        cdef bint picks = self._chance(self.settings.pick_genes)
        cdef dict theirs = _by_link(father)
        genes = []
        for gene in mother.genes:
            other = theirs.pop((gene[0], gene[1]), None)
            if other is not None:
                enabled = gene[5] and other[5] or not self._chance(self.settings.stay_disabled)
                if not picks:
                    gene = _weighted(gene, (gene[2] + other[2]) / 2)
                elif self._chance(0.5):
                    gene = other
                if gene[5] != enabled:
                    gene = gene._replace(enabled=enabled)
            genes.append(gene)
        known = {node.id for node in mother.nodes}
        added = [n for n in father.nodes if n.id not in known and n.place == _genome.HIDDEN]
        known.update([node.id for node in added])
        genes += [gene for gene in theirs.values() if gene[0] in known and gene[1] in known]
        if len(genes) > _genome.MAX_GENES or len(known) > _genome.MAX_NODES:
            return mother
        return mother._replace(nodes=(*mother.nodes, *added), genes=tuple(genes))


cdef bint _is_full(genome) except -1:
    return len(genome.genes) + 2 > _genome.MAX_GENES


cdef bint _reaches(dict links, start, goal) except -1:
    onward = {}
    for source, target in links:
        onward.setdefault(source, []).append(target)
    seen, waiting = {start}, [start]
    while waiting:
        for target in onward.get(waiting.pop(), ()):
            if target not in seen:
                seen.add(target)
                waiting.append(target)
    return goal in seen

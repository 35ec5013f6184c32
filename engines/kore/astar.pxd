from entrant.engines.kore.gravity cimport Field
from entrant.engines.kore.mind cimport Mind


cdef struct Node:
    float priority
    float kore  # as it lies in the cells crossed
    float prize  # for the rivals' fleets that it beats
    int fought  # their ships
    int ships  # the fewest that are safe on this path
    int parent
    int cell
    unsigned char turn
    unsigned char heading
    unsigned char run  # steps in this heading
    unsigned char chars  # of the plan before this leg


# The most promise with which a search has reached a turn, cell, heading and length of plan.
cdef struct Visit:
    unsigned int search
    unsigned int key
    float promise


cdef struct Frontier:
    Node* nodes
    int* heap
    Visit* visits  # a hash table that may forget
    unsigned int search  # the number of this one
    int node_count
    int heap_count


cdef bint open_frontier(Frontier* q) noexcept nogil
cdef void close_frontier(Frontier* q) noexcept nogil
cdef void offer_path(Mind* m, const Field* f, Frontier* q, int post) noexcept nogil

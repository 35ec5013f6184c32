# Orders and flight plans as text, with all that the official parser lets pass.

from entrant.engines.kore.world cimport (
    IDLE, LAUNCH, NOBODY, PLAN_CHARS, SPAWN, Order, Plan, heading_of,
)


cdef extern from *:
    const int TOO_MANY "2000000000"


cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(object text, Py_ssize_t* size) except NULL


cdef inline bint _copy_plan(Plan* plan, const char* text, Py_ssize_t length) noexcept:
    """False if it has a character that no plan may have. A long one is cut."""
    cdef Py_ssize_t i
    plan.at, plan.end = 0, min(length, <int>PLAN_CHARS)
    for i in range(length):
        if not (c'0' <= text[i] <= c'9' or text[i] == c'C' or heading_of(text[i]) != NOBODY):
            return False
        if i < PLAN_CHARS:
            plan.text[i] = text[i]
    return True


cdef inline int read_plan(Plan* plan, text, int most) except -1:
    """Whether it is a plan of at most so many characters."""
    if not isinstance(text, str) or len(text) > most:
        return False
    cdef bytes data = text.encode("ascii", "replace")
    return _copy_plan(plan, data, len(data))


cdef inline str plan_text(const Plan* plan):
    return (<const char*>plan.text)[plan.at:plan.end].decode("ascii")


cdef inline bint _read_plain(Order* order, const char* text, Py_ssize_t length) noexcept:
    """The usual spelling, without Python's help. ``text`` ends in a zero byte."""
    cdef bint spawns = text[0] == c'S'
    cdef const char* word = b"SPAWN_" if spawns else b"LAUNCH_"
    cdef int at = 0, start
    while word[at]:
        if text[at] != word[at]:
            return False
        at += 1
    start, order.ships, order.kind = at, 0, SPAWN if spawns else LAUNCH
    while c'0' <= text[at] <= c'9' and at < start + 9:
        order.ships = order.ships * 10 + text[at] - c'0'
        at += 1
    if spawns:
        return start < at == length
    return order.ships > 0 and text[at] == c'_' and heading_of(text[at + 1]) != NOBODY and (
        _copy_plan(&order.plan, text + at + 1, length - at - 1)
    )


cdef inline int read_order(Order* order, action) except -1:
    """Raises IllegalMoveError for whatever would abort an official episode."""
    cdef Py_ssize_t length
    cdef const char* text
    if type(action) is str and action.isascii():
        text = PyUnicode_AsUTF8AndSize(action, &length)
        if _read_plain(order, text, length):
            return 0
    order.kind = IDLE
    if not action:
        return 0
    if isinstance(action, str):
        spawns = action.startswith("SPAWN")
        if not spawns and not action.startswith("LAUNCH"):
            return 0
        parts = action.split("_")
        try:
            ships = int(parts[1].split(".")[0]) if len(parts) == 3 - spawns else -1
        except ValueError:
            ships = -1
        order.ships = max(min(ships, TOO_MANY), -1)
        if spawns and ships >= 0:
            order.kind = SPAWN
            return 0
        if ships > 0 and read_plan(&order.plan, parts[2].upper(), TOO_MANY):
            if order.plan.end and heading_of(order.plan.text[0]) != NOBODY:
                order.kind = LAUNCH
                return 0
    from entrant.base.errors import IllegalMoveError, quote

    raise IllegalMoveError(f"{quote(action)} is not SPAWN_<ships> or LAUNCH_<ships>_<plan>")


cdef inline str order_text(const Order* order):
    if order.kind == SPAWN:
        return f"SPAWN_{order.ships}"
    return f"LAUNCH_{order.ships}_{plan_text(&order.plan)}"

from entrant.engines.core.clock cimport SearchLimits


cdef enum Stage:
    SEARCHING
    SEARCHED
    LOST


cdef inline object tell_watcher(object watch, str move, Stage stage, SearchLimits* limits):
    """Tell a watcher how far a root move has come. If it raises, stop, and return the error."""
    try:
        watch(move, ("searching", "searched", "lost")[<int>stage])
    except BaseException as error:
        limits.max_nodes = limits.next_check = 0
        limits.stopped = True
        return error
    return None

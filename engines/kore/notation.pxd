from entrant.engines.kore.world cimport Order, Plan


cdef int read_plan(Plan* plan, text, int most) except -1
cdef str plan_text(const Plan* plan)
cdef int read_order(Order* order, action) except -1
cdef str order_text(const Order* order)

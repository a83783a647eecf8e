/* The kitchen's LTTng-UST tracepoints. LTTng includes this file several times. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER kitchen
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "bench/kitchen_events.h"

#if !defined(KITCHEN_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define KITCHEN_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_ENUM(kitchen, course, LTTNG_UST_TP_ENUM_VALUES(
    lttng_ust_field_enum_value("STARTER", 0)
    lttng_ust_field_enum_range("MAIN", 1, 2)
    lttng_ust_field_enum_value("DESSERT", 3)))

LTTNG_UST_TRACEPOINT_EVENT(kitchen, order_taken,
    LTTNG_UST_TP_ARGS(long, order, int, course, const char *, dish, const char *, wish),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_integer(long, order, order)
        lttng_ust_field_enum(kitchen, course, int, course, course)
        lttng_ust_field_string(dish, dish)
        lttng_ust_field_string(wish, wish)))

LTTNG_UST_TRACEPOINT_EVENT(kitchen, weighed,
    LTTNG_UST_TP_ARGS(const short *, grams, unsigned, count),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_sequence(short, grams, grams, unsigned, count)))

LTTNG_UST_TRACEPOINT_EVENT(kitchen, oven,
    LTTNG_UST_TP_ARGS(unsigned, switches, double, celsius),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_integer_hex(unsigned, switches, switches)
        lttng_ust_field_float(double, celsius, celsius)))

LTTNG_UST_TRACEPOINT_EVENT(kitchen, order_served,
    LTTNG_UST_TP_ARGS(long, order, int, seconds_late),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_integer(long, order, order)
        lttng_ust_field_integer(int, seconds_late, seconds_late)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>

/*
 * The program that the benchmark and the tests trace. `kitchen EVENTS` emits that many, from two
 * threads. With a further argument, it then stays until its standard input ends.
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "bench/kitchen_events.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    unsigned seed;
    long events;
} cook;

static void emit_one(cook *self, long order, int kind)
{
    static const char *const dishes[] = {"onion soup", "ratatouille", "crème brûlée",
                                         "\"the usual\""};
    static const char *const wishes[] = {"", "no salt",
                                         "could the sauce come on the side, please?"};
    int chance = rand_r(&self->seed);
    short grams[6];
    for (int i = 0; i < 6; i++)
        grams[i] = (short)(rand_r(&self->seed) % 500);

    if (kind == 0)
        lttng_ust_tracepoint(kitchen, order_taken, order, chance % 4, dishes[chance % 4],
                             wishes[chance % 3]);
    else if (kind == 1)
        lttng_ust_tracepoint(kitchen, weighed, grams, chance % 7);
    else if (kind == 2)
        lttng_ust_tracepoint(kitchen, oven, chance % 65536, 150 + chance % 100000 / 997.0);
    else
        lttng_ust_tracepoint(kitchen, order_served, order, chance % 600 - 300);
}

static void *work(void *data)
{
    cook *self = data;
    long order = self->seed * 1000000L;
    for (int kind = 0; self->events-- > 0;) {
        emit_one(self, order, kind);
        order += kind == 3;
        kind = kind == 3 ? 0 : 1 + rand_r(&self->seed) % 3;
    }
    return NULL;
}

int main(int argc, char **argv)
{
    long events = argc > 1 ? strtol(argv[1], NULL, 10) : 20;
    cook first = {1, events / 2}, second = {2, events - events / 2};
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, &second) != 0)
        return 1;
    work(&first);
    while (argc > 2 && getchar() != EOF)
        continue;
    return pthread_join(thread, NULL);
}

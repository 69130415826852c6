/* Best play in one Heckmeck turn, at LANES tables side by side. heckmeck_turns.py loads this. */

#include <stdint.h>
#include <string.h>

/* Left to itself, the compiler vectorises the wrong loop, which is several times slower. */
#if defined(__AVX512F__)
#define BYTES 64
#elif defined(__AVX__)
#define BYTES 32
#else
#define BYTES 16
#endif
#define PARTS (LANES * 4 / BYTES)
#define EACH_PART _Pragma("GCC unroll 16") for (int p = 0; p < PARTS; p++)

typedef float Floats __attribute__((vector_size(BYTES), aligned(4)));
typedef int32_t Mask __attribute__((vector_size(BYTES)));
typedef Floats Row[PARTS];

/* Keeps only lead to later states. A state's throws, and a throw's keeps, lie together. */
typedef struct {
    const int32_t *first_throw, *first_keep, *kept, *counted;
    const float *chance, *stale;
} Graph;

static _Alignas(BYTES) Row worth[STATES], rolls[STATES], reached[STATES];
static const Floats ZERO;

static inline Floats choose(Mask mask, Floats yes, Floats no) {
    return (Floats)((mask & (Mask)yes) | (~mask & (Mask)no));
}

static inline void best_keep(const Graph *graph, int throw, Row best) {
    int keep = graph->first_keep[throw];
    EACH_PART best[p] = worth[graph->kept[keep]][p];
    while (++keep < graph->first_keep[throw + 1]) {
        const Floats *after = worth[graph->kept[keep]];
        EACH_PART best[p] = choose(after[p] > best[p], after[p], best[p]);
    }
}

/* Fills in each state's worth, and 1 where best play rolls on from it. */
static void solve(const Graph *graph, const Row *stopping, const Row stale_counts) {
    for (int state = STATES - 1; state >= 0; state--) {
        const Floats *stop = stopping[graph->counted[state]];
        const int first = graph->first_throw[state], last = graph->first_throw[state + 1];
        Row rolling, best;
        EACH_PART rolling[p] =
            graph->stale[state] * choose(stale_counts[p] > 0, stop[p], stopping[0][p]);
        for (int throw = first; throw < last; throw++) {
            best_keep(graph, throw, best);
            EACH_PART rolling[p] += graph->chance[throw] * best[p];
        }
        EACH_PART {
            /* The first roll is no choice, and a tie goes to rolling. */
            Mask on = ((rolling[p] >= stop[p] - 1e-7f) | -(state == 0)) & -(first < last);
            rolls[state][p] = choose(on, ZERO + 1, ZERO);
            worth[state][p] = choose(on, rolling[p], stop[p]);
        }
    }
}

/* Passes the chance of one throw on to its first best keep. */
static inline void spread(const Graph *graph, int throw, const Row rolling) {
    Row best, unspent;
    best_keep(graph, throw, best);
    EACH_PART unspent[p] = graph->chance[throw] * rolling[p];
    for (int keep = graph->first_keep[throw]; keep < graph->first_keep[throw + 1]; keep++) {
        const int after = graph->kept[keep];
        EACH_PART {
            Floats spent = choose(worth[after][p] == best[p], unspent[p], ZERO);
            reached[after][p] += spent;
            unspent[p] -= spent;
        }
    }
}

/* Adds to `totals` the chance that best play ends on each one. */
void total_odds(const Graph *graph, const Row *stopping, const Row stale_counts, Row *totals) {
    solve(graph, stopping, stale_counts);
    memset(reached, 0, sizeof reached);
    EACH_PART reached[0][p] += 1;
    for (int state = 0; state < STATES; state++) {
        Row rolling;
        EACH_PART {
            rolling[p] = reached[state][p] * rolls[state][p];
            Floats stale = rolling[p] * graph->stale[state], counting = stale * stale_counts[p];
            totals[graph->counted[state]][p] += reached[state][p] - rolling[p] + counting;
            totals[0][p] += stale - counting;
        }
        for (int throw = graph->first_throw[state]; throw < graph->first_throw[state + 1]; throw++)
            spread(graph, throw, rolling);
    }
}

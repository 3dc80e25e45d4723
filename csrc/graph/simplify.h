/* Rewrites a graph so that it does less work and its loops line up. */
#ifndef ERG_GRAPH_SIMPLIFY_H
#define ERG_GRAPH_SIMPLIFY_H

#include "base/poller.h"
#include "graph/graph.h"

/* Builds in `to`, a new graph, what `root` computes in `from`, and returns its node. The result
 * is the same but for rounding. */
erg_ref erg_simplify(const erg_graph *from, erg_ref root, erg_graph *to, erg_poller poller);

#endif

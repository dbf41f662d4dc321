"""Regression trees that are never stored: one kernel under forests and boosting.

A cell's weight w and response y travel as one integer, ``w * ((y << shift) + 1)``. One addition
then sums both, exactly, so a split's score depends on neither the processor nor the order of sums.
"""

from collections import namedtuple
from typing import Any, Literal

import numpy as np
from numba import njit

from grnbook.errors import InputError, check_range
from grnbook.methods import lanes
from grnbook.methods.compiled import UNCOUNTED, inlined, popcount, splitmix
from grnbook.methods.lanes import CUT_BITS, WIDTH, pointer
from grnbook.methods.problem import Floats, Ints
from grnbook.methods.ranks import Ranks, unit_range

_CUT = (1 << CUT_BITS) - 1
_FEW = 32  # Up to this many cells, comparing all pairs beats a histogram.

# Scratch arrays. pool holds the candidate genes and state the random stream. A node is a range of
# cells and values, whose bounds wait on stack. The rest serve the search for one node's split.
Work = namedtuple(
    "Work",
    "pool state cells values fitted stack scores ranks kept sums cuts counting occupied before",
)


def _workspace(n_cells: int, candidates: Ints, seed: int) -> Work:
    """Allocate one thread's scratch arrays, in one block so that threads share no cache line."""
    work = Work(*np.zeros((len(Work._fields), 4 * n_cells + len(candidates) + 32), np.int64))
    work.state[0] = np.uint64(seed).view(np.int64)
    work.counting[: n_cells + WIDTH] = np.arange(n_cells + WIDTH)
    work.pool[: len(candidates)] = candidates
    return work._replace(pool=work.pool[: len(candidates)])


@inlined
def _below(state: Any, limit: int) -> Any:
    """Draw a whole number in [0, limit)."""
    return np.int64(((splitmix(state) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@inlined
def _histogram(work: Work, k: int, n_levels: int) -> int:
    """Sum the ``k`` kept values by rank, in order, leaving out the ranks that no cell has.

    A bitmask marks the occupied ranks, and the number of bits below a rank is its place.
    """
    ranks, kept, sums = pointer(work.ranks, 0), pointer(work.kept, 0), pointer(work.sums, 0)
    occupied, before = pointer(work.occupied, 0), pointer(work.before, 0)
    n_words, n_cuts = (n_levels >> 6) + 1, 0
    for i in range(k):
        occupied[ranks[i] >> 6] |= 1 << (ranks[i] & 63)
    for word in range(n_words):
        before[word] = n_cuts
        n_cuts += popcount(occupied[word])
    for i in range(n_cuts + WIDTH):
        sums[i] = 0
    for i in range(k):
        rank, word = ranks[i], ranks[i] >> 6
        place = before[word] + popcount(occupied[word] & ((1 << (rank & 63)) - 1))
        sums[place] += kept[i]
        pointer(work.cuts, 0)[place] = rank
    for word in range(n_words):
        occupied[word] = 0
    return n_cuts


@inlined
def _best_cut(x: Ranks, work: Work, gene: int, start: int, n: int, total: int, shift: int) -> int:
    """Score the best split of ``n`` cells by one gene. Ranks from the cut upwards go right."""
    cells, values = pointer(work.cells, start), pointer(work.values, start)
    code, best = pointer(x.codes, gene * x.codes.shape[1]), lanes.spread(0)
    if n <= WIDTH:  # Most nodes. A fixed number of steps leaves no branch to mispredict.
        cuts, right = lanes.gather(code, cells, 0), lanes.spread(0)
        places = lanes.load(pointer(work.counting, 0), 0)
        own = lanes.add_above(right, places, n - 1, lanes.load(values, 0))  # Zero past the node.
        for i in range(WIDTH):
            right = lanes.add_above(right, cuts, lanes.lane(cuts, i), lanes.lane(own, i))
        return lanes.highest(lanes.keep_better(best, right, cuts, total, shift))
    if n <= _FEW:
        for at in range(0, n, WIDTH):
            cuts, right = lanes.gather(code, cells, at), lanes.spread(0)
            for i in range(n):
                right = lanes.add_above(right, cuts, code[cells[i]], values[i])
            best = lanes.keep_better(best, right, cuts, total, shift)
        return lanes.highest(best)
    sums, labels = pointer(work.sums, 0), pointer(work.counting, 0)
    ranks, kept, k = pointer(work.ranks, 0), pointer(work.kept, 0), 0
    n_cuts = x.starts[gene + 1] - x.starts[gene]
    if n_cuts <= n:  # Few distinct values: four bins for each, so that additions need not wait.
        for i in range(4 * (n_cuts + WIDTH)):
            kept[i] = 0
        for i in range(n):
            kept[4 * code[cells[i]] + (i & 3)] += values[i]
        for i in range(n_cuts + WIDTH):
            sums[i] = kept[4 * i] + kept[4 * i + 1] + kept[4 * i + 2] + kept[4 * i + 3]
    else:
        for i in range(n):  # Rank 0, most of a sparse gene, never goes right and needs no sum.
            rank = code[cells[i]]
            ranks[k], kept[k] = rank, values[i]
            k += rank != 0
        if k <= _FEW:
            for at in range(0, k, WIDTH):
                cuts, right = lanes.load(ranks, at), lanes.spread(0)
                for i in range(k):
                    right = lanes.add_above(right, cuts, ranks[i], kept[i])
                best = lanes.keep_better(best, right, cuts, total, shift)
            return lanes.highest(best)
        n_cuts, labels = _histogram(work, k, n_cuts), pointer(work.cuts, 0)
    running = 0
    for i in range(n_cuts - 1, -1, -1):
        running += sums[i]
        sums[i] = running
    for at in range(0, n_cuts, WIDTH):
        best = lanes.keep_better(best, lanes.load(sums, at), lanes.load(labels, at), total, shift)
    return lanes.highest(best)


@inlined
def _random_cut(x: Ranks, work: Work, gene: int, start: int, n: int, total: int, shift: int) -> int:
    """Score a split at a threshold drawn evenly between the cells' lowest and highest value."""
    code, levels = pointer(x.codes, gene * x.codes.shape[1]), pointer(x.levels, x.starts[gene])
    cells, values = pointer(work.cells, start), pointer(work.values, start)
    low, high, right = _CUT, 0, 0
    for i in range(n):
        low, high = min(low, code[cells[i]]), max(high, code[cells[i]])
    share = _below(pointer(work.state, 0), 1 << 32) * 2.0**-32
    threshold = levels[low] + share * (np.float64(levels[high]) - levels[low])
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (low, middle) if levels[middle] > threshold else (middle, high)
    for i in range(n):
        right += values[i] * (code[cells[i]] >= high)
    sums, cuts = lanes.spread(right), lanes.spread(high)
    return lanes.highest(lanes.keep_better(lanes.spread(0), sums, cuts, total, shift))


@inlined
def _is_pure(y: Any, cells: Any, n: int, total: int, shift: int) -> bool:
    first, differ = y[cells[0]], 0
    if total != (total & ((1 << shift) - 1)) * ((first << shift) + 1):
        return False
    for i in range(n):
        differ |= y[cells[i]] ^ first
    return differ == 0


@njit(cache=True, nogil=True, error_model="numpy", **UNCOUNTED)
def _grow(
    x: Ranks,
    work: Work,
    y: Ints,
    n: int,
    shift: int,
    n_tried: int,
    extra: bool,
    depth: int,
    gains: Floats,
) -> None:
    """Grow a tree on ``work.cells[:n]``, adding to ``gains`` the squares that each gene removes.

    ``work.values[:n]`` holds their packed weights and responses. A ``depth`` of 0 grows the tree
    fully; any other also leaves each cell's prediction in ``work.fitted``.
    """
    scores, stack, pool = pointer(work.scores, 0), pointer(work.stack, 0), pointer(work.pool, 0)
    n_cells, n_candidates, smallest = len(y), len(work.pool), 1 if depth else 2
    total = 0
    for i in range(n):
        total += work.values[i]
    stack[0], stack[1], stack[2], stack[3], top = 0, n, total, depth or n, 4
    while top:
        top -= 4
        start, n, total, levels_left = stack[top], stack[top + 1], stack[top + 2], stack[top + 3]
        cells, weight = pointer(work.cells, start), total & ((1 << shift) - 1)
        best = tried = 0
        if levels_left and not _is_pure(pointer(y, 0), cells, n, total, shift):
            # Every gene that tells two cells apart scores the same, so the first one wins.
            wanted = min(1, n_tried) if n == 2 else n_tried
            while tried < wanted or (best <= _CUT and tried < n_candidates):
                pick = tried + _below(pointer(work.state, 0), n_candidates - tried)
                gene = pool[pick]
                pool[pick], pool[tried] = pool[tried], gene
                if extra:
                    score = _random_cut(x, work, gene, start, n, total, shift)
                else:
                    score = _best_cut(x, work, gene, start, n, total, shift)
                scores[tried] = score
                best = max(best, (score | _CUT) - tried)  # Of equal gains, the first drawn.
                tried += 1
        if best <= _CUT:
            for i in range(n if depth else 0):
                pointer(work.fitted, 0)[cells[i]] = (total >> shift) // weight
            continue
        winner, cut = pool[~best & _CUT], scores[~best & _CUT] & _CUT
        pointer(gains, 0)[winner] += np.int64(best & (-2 << CUT_BITS)).view(np.float64) / weight
        if n == smallest:
            continue
        # The children fill this node's place in the other half of work.cells, from both ends.
        code, values = pointer(x.codes, winner * n_cells), pointer(work.values, start)
        start += n_cells if start < n_cells else -n_cells
        new_cells, new_values = pointer(work.cells, start), pointer(work.values, start)
        low, high, right = 0, n - 1, 0
        for i in range(n):
            cell, value = cells[i], values[i]
            new_cells[low] = new_cells[high] = cell
            new_values[low] = new_values[high] = value
            above: Any = np.int64(code[cell] >= cut)
            low, high, right = low + 1 - above, high - above, right + value * above
        stack[top], stack[top + 1], stack[top + 2] = start + low, n - low, right
        stack[top + 3] = levels_left - 1
        top += 4 * (n - low >= smallest)
        stack[top], stack[top + 1], stack[top + 2] = start, low, total - right
        stack[top + 3] = levels_left - 1
        top += 4 * (low >= smallest)


@njit(cache=True, nogil=True, error_model="numpy")
def _forest(
    x: Ranks, work: Work, y: Ints, shift: int, n_trees: int, n_tried: int, extra: bool
) -> Floats:
    cells, values = pointer(work.cells, 0), pointer(work.values, 0)
    gains, importance = np.zeros(len(x.codes)), np.zeros(len(x.codes))
    for _ in range(n_trees):
        for cell in range(len(y)):
            values[cell] = extra
        for _ in range(0 if extra else len(y)):
            values[_below(pointer(work.state, 0), len(y))] += 1
        n, explained = np.int64(0), 0.0
        for cell in range(len(y)):
            draws = values[cell]
            cells[n], values[n] = cell, draws * ((y[cell] << shift) + 1)
            n += draws > 0
        _grow(x, work, y, n, shift, n_tried, extra, np.int64(0), gains)
        for gain in gains:
            explained += gain
        for gene in range(len(gains) if explained else 0):
            importance[gene] += gains[gene] / explained
            gains[gene] = 0
    return importance


@njit(cache=True, nogil=True, error_model="numpy")
def _boost(
    x: Ranks,
    work: Work,
    y: Ints,
    shift: int,
    n_trees: int,
    n_tried: int,
    depth: int,
    rate: float,
    n_out: int,
    window: int,
    paired: bool,
) -> tuple[Floats, int]:
    n_cells, top = len(y), max(y.max(), 1)
    residual, shuffled = y - y.sum() / n_cells, np.arange(n_cells)
    gains, importance = np.zeros(len(x.codes)), np.zeros(len(x.codes))
    progress = np.zeros(n_trees + 1)  # The sum of the out-of-bag improvements so far.
    for tree in range(n_trees):
        low = high = residual[0]
        for value in residual:
            low, high = min(low, value), max(high, value)
        step = max(high - low, 1.0) / top  # y is reused, for the residuals as whole numbers.
        for cell in range(n_cells):
            y[cell] = np.int64((residual[cell] - low) / step + 0.5)
            work.cells[cell], work.values[cell] = cell, (y[cell] << shift) + 1
        for i in range(n_out):  # Cells out of the bag weigh nothing, but reach a leaf.
            pick = i + _below(pointer(work.state, 0), n_cells - i)
            shuffled[i], shuffled[pick] = shuffled[pick], shuffled[i]
            work.values[shuffled[i]] = 0
        _grow(x, work, y, n_cells, shift, n_tried, np.bool_(False), depth, gains)
        for gene in range(len(gains)):
            importance[gene] += gains[gene] * step * step
            gains[gene] = 0
        before = after = 0.0
        for cell in shuffled[:n_out]:
            before += residual[cell] ** 2
        for cell in range(n_cells):
            residual[cell] -= rate * (low + step * work.fitted[cell])
        for cell in shuffled[:n_out]:
            after += residual[cell] ** 2
        # Unpaired improvements telescope, leaving the first error less the latest.
        progress[tree + 1] = (progress[tree] + before if paired else 0) - after
        if tree == 0 and not paired:
            progress[0] = -before
        if tree + 1 >= window and progress[tree + 1] < progress[tree + 1 - window]:
            return importance, tree + 1
    return importance, n_trees


def _prepare(
    x: Ranks,
    y: Floats,
    candidates: Ints | None,
    seed: int,
    n_trees: int,
    max_features: float | None,
) -> tuple[Ranks, Work, Ints, int, int, int]:
    """Check and build the arguments that both ensembles begin with."""
    if len(y) != x.codes.shape[1] or not np.isfinite(y).all():
        raise InputError(f"The response must be {x.codes.shape[1]:,} finite numbers, one a cell.")
    check_range(1, n_trees=n_trees)
    check_range(0, 1, strict=True, max_features=max_features)
    pool = np.arange(len(x.codes))[slice(None) if candidates is None else candidates]
    n_tried = round(len(pool) ** 0.5) if max_features is None else int(max_features * len(pool))
    shift = len(y).bit_length()  # Room for the sum of the weights; the response gets the rest.
    whole = np.rint(unit_range(y) * 2.0 ** min(28, 62 - 2 * shift)).astype(np.int64)
    return x, _workspace(len(y), pool, seed), whole, shift, n_trees, min(max(1, n_tried), len(pool))


def forest_importances(
    x: Ranks,
    y: Floats,
    candidates: Ints | None = None,
    *,
    seed: int = 0,
    n_trees: int = 1000,
    forest: Literal["random", "extra"] = "random",
    max_features: float | None = None,
) -> Floats:
    """Return each gene's share of the variance that a forest removes from ``y``.

    Only the rows ``candidates`` of ``x`` are used. The options are those of ``genie3``.
    """
    if forest not in ("random", "extra"):
        raise InputError(f"forest is {forest!r}. Choose 'random' or 'extra'.")
    shared = _prepare(x, y, candidates, seed, n_trees, max_features)
    importance = _forest(*shared, forest == "extra")
    return importance / (importance.sum() or 1.0)


def boosting_importances(
    x: Ranks,
    y: Floats,
    candidates: Ints | None = None,
    *,
    seed: int = 0,
    n_trees: int = 5000,
    max_features: float = 0.1,
    max_depth: int = 3,
    learning_rate: float = 0.01,
    subsample: float = 0.9,
    window: int = 25,
    paired: bool = False,
) -> tuple[Floats, int]:
    """Return each gene's share of the variance that boosting removes, and the number of trees.

    Only the rows ``candidates`` of ``x`` are used. The options are those of ``grnboost2``.
    """
    check_range(0, 1, strict=True, learning_rate=learning_rate, subsample=subsample)
    check_range(1, max_depth=max_depth, window=window)
    shared = _prepare(x, y, candidates, seed, n_trees, max_features)
    n_out = len(y) - max(1, int(subsample * len(y)))
    importance, grown = _boost(*shared, max_depth, float(learning_rate), n_out, window, paired)
    return importance / (importance.sum() or 1.0), grown

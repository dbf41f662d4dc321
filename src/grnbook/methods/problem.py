"""What a method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = NDArray[Any] | sparse.csc_array

# From a target's gene number to one weight for each regulator. It must release the GIL.
PerTarget: TypeAlias = Callable[[int], Floats]


@dataclass(frozen=True)
class Layer:
    """A cells × genes matrix, reordered and normalised only as its columns are asked for."""

    values: Matrix
    order: Ints
    depth_scale: Floats | None = None
    log: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], len(self.order)

    def columns(self, genes: Ints | slice = slice(None)) -> Floats:
        """Return a fresh, dense cells × ``genes`` array."""
        block = self.values[:, self.order[genes]]
        block = block if isinstance(block, np.ndarray) else block.toarray()
        block = block.astype(np.float64, copy=False)
        if self.depth_scale is not None:
            block *= self.depth_scale[:, None]
        return np.log1p(block, out=block) if self.log else block

    def column(self, gene: int) -> Floats:
        return self.columns(slice(gene, gene + 1)).ravel()

    def varies(self) -> Bools:
        """Mark the genes whose raw values are not all equal."""
        differs: Any = self.values.max(axis=0) != self.values.min(axis=0)
        return np.ravel(differs.toarray() if sparse.issparse(differs) else differs)[self.order]


@dataclass(frozen=True)
class Problem:
    """Validated, finite data. Genes are numbered in an order unrelated to the user's.

    Attributes
    ----------
    x, y
        Expression of genes as regulators and as targets; one object if they share a layer.
    regulators, targets
        Ascending gene numbers. None is constant in its layer.
    gene_seeds
        One per gene, fixed by the seed and that gene alone.
    time
        Each cell's time.
    track
        Each cell's track number: rows that share one are the same cell at different times.
    pseudotime
        Cells × trajectories; NaN where a cell is not on the trajectory.
    forbidden
        Genes × genes; true where the row may not regulate the column.
    counts
        Whether the layers hold untransformed whole-number counts.
    """

    x: Layer
    y: Layer
    regulators: Ints
    targets: Ints
    gene_seeds: NDArray[np.uint64]
    seed: int = 0
    n_jobs: int = 1
    time: Floats | None = None
    track: Ints | None = None
    pseudotime: Floats | None = None
    forbidden: Bools | None = None
    counts: bool = False

    @property
    def symmetric(self) -> bool:
        """Whether regulators and targets are the same genes in the same layer."""
        return self.x is self.y and np.array_equal(self.regulators, self.targets)

    def allowed(self) -> Bools:
        """Mark the genes × genes pairs that a method which fits every gene may link."""
        allowed = np.zeros((self.x.shape[1],) * 2, dtype=bool)
        allowed[self.regulators] = True
        return allowed if self.forbidden is None else allowed & ~self.forbidden

    def predictors(self, target: int, *, keep_self: bool = False) -> Ints:
        """Return the positions in ``regulators`` of the genes that may predict ``target``."""
        allowed = np.ones(len(self.regulators), bool)
        if self.forbidden is not None:
            allowed = ~self.forbidden[self.regulators, target]
        allowed[self.regulators == target] = keep_self
        return np.flatnonzero(allowed)

    def candidates(self) -> Bools:
        """Mark the regulator × target pairs that may be edges."""
        allowed = self.regulators[:, None] != self.targets
        if self.forbidden is not None:
            allowed &= ~self.forbidden[np.ix_(self.regulators, self.targets)]
        return allowed

    def snapshots(self) -> tuple[Floats, list[Floats]]:
        """Return the distinct times, ascending, and the cells × genes array at each."""
        times, values = np.unique(np.asarray(self.time)), self.x.columns()
        return times, [values[self.time == time] for time in times]


@dataclass(frozen=True)
class Fit:
    """The result of a method that fits all targets together.

    Attributes
    ----------
    weights
        ``problem.regulators`` × ``problem.targets``.
    parts
        Matrices of the same shape that the weights combine, such as one per pair of times.
    rules
        For a target's gene number, formulas in which ``{3}`` stands for gene number 3.
    notes
        Lines to tell the user, with genes written as in ``rules``.
    details
        Diagnostics that mention no gene.
    """

    weights: Floats
    parts: dict[Any, Floats] = field(default_factory=dict)
    rules: dict[int, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Spec:
    """What ``infer`` must know about a method. Each method's module holds one as ``SPEC``.

    Attributes
    ----------
    run
        Takes a ``Problem``; its keyword-only parameters are the method's own options.
    needs, takes
        Shared options that must, and that may, be given: ``time``, ``track``, ``pseudotime``,
        ``forbidden`` and ``layers``.
    layers
        The regulator and target layers to use unless told otherwise.
    own_transform
        Whether ``normalize="auto"`` should hand over the counts.
    joint
        Whether every gene takes part, whichever regulators and targets are asked for.
    max_genes
        The most genes that may take part.
    streams
        Whether it reads a few genes at a time, and so needs no dense copy of them all.
    """

    run: Callable[..., Fit | PerTarget]
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()
    layers: tuple[str, str] | None = None
    own_transform: bool = False
    joint: bool = False
    max_genes: int | None = None
    streams: bool = False

"""One gene under an on-off regulator: du/dt = α(t) − βu and ds/dt = βu − γs, in minutes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numba import njit
from scipy.special import exprel

from grnbook.errors import InputError, check_range
from grnbook.methods.problem import Floats

PATTERNS = {"up": (0, 1), "down": (1, 0), "pulse": (0, 1, 0), "dip": (1, 0, 1)}


@dataclass(frozen=True)
class SwitchedGene:
    """The kinetic model of Xue, Wu & Lin (2023), started at its first phase's steady state.

    The regulator follows ``pattern`` in phases of ``phase`` minutes. Transcription runs at
    ``alpha`` while it is on and at ``alpha / fold`` while it is off. Traces are read every ``step``
    minutes, and have the columns ``time``, ``active``, ``pre-mRNA`` and ``mRNA``.
    """

    pattern: str = "pulse"
    phase: float = 1000.0
    alpha: float = 10.0
    beta: float = 0.1
    gamma: float = 0.01
    fold: float = 10.0
    step: float = 0.1

    def __post_init__(self) -> None:
        if self.pattern not in PATTERNS:
            raise InputError(f"Unknown pattern {self.pattern!r}. Use one of {', '.join(PATTERNS)}.")
        numbers = {name: value for name, value in vars(self).items() if name != "pattern"}
        check_range(0, strict=True, **numbers)

    def solve(self) -> pd.DataFrame:
        """Return the closed-form trace."""
        alphas, clock = self._phases()
        beta, gamma, t = self.beta, self.gamma, np.append(clock, self.phase)
        # (e^−γt − e^−βt) / (β − γ), in a form that also holds at β = γ.
        transfer = t * np.exp(-min(beta, gamma) * t) * exprel(-abs(beta - gamma) * t)
        u, s, pieces = alphas[:1] / beta, alphas[:1] / gamma, []
        for alpha in alphas:
            s = alpha / gamma + (s[-1] - alpha / gamma) * np.exp(-gamma * t)
            s += (beta * u[-1] - alpha) * transfer
            u = alpha / beta + (u[-1] - alpha / beta) * np.exp(-beta * t)
            pieces.append([u[:-1], s[:-1]])
        return self._trace(np.hstack(pieces))

    def gillespie(self, seed: int = 0) -> pd.DataFrame:
        """Return one exact stochastic trace, by Gillespie's direct method."""
        alphas, clock = self._phases()
        phase, beta, gamma = map(float, (self.phase, self.beta, self.gamma))
        rng = np.random.default_rng(seed)
        return self._trace(_direct_method(alphas, clock, phase, beta, gamma, rng))

    def accuracy(
        self, trace: pd.DataFrame, threshold: Literal["midway", "half-maximum"] = "midway"
    ) -> pd.Series:
        """Return, for each species, the share of time in which "high" means "regulator on".

        High is at least midway between the steady states, or above half the trace's maximum.
        """
        levels = trace[["pre-mRNA", "mRNA"]]
        if threshold == "midway":
            high = (
                levels >= (self.alpha + self.alpha / self.fold) / 2 / np.r_[self.beta, self.gamma]
            )
        elif threshold == "half-maximum":
            high = levels > levels.max() / 2
        else:
            raise InputError(f"threshold must be 'midway' or 'half-maximum', not {threshold!r}.")
        return high.eq(trace["active"], axis=0).mean()

    def _phases(self) -> tuple[Floats, Floats]:
        alphas = np.where(PATTERNS[self.pattern], float(self.alpha), self.alpha / self.fold)
        return alphas, np.arange(0.0, self.phase, self.step)

    def _trace(self, levels: Floats) -> pd.DataFrame:
        active, clock = np.array(PATTERNS[self.pattern], bool), self._phases()[1]
        time = np.add.outer(self.phase * np.arange(len(active)), clock).ravel()
        species = {"pre-mRNA": levels[0], "mRNA": levels[1]}
        return pd.DataFrame({"time": time, "active": active.repeat(len(clock)), **species})


@njit(cache=True, nogil=True)
def _direct_method(
    alphas: Floats, clock: Floats, phase: float, beta: float, gamma: float, rng: np.random.Generator
) -> Floats:
    levels = np.empty((2, len(alphas), len(clock)))
    u, s = np.ceil(alphas[0] / beta - 1e-9), np.ceil(alphas[0] / gamma - 1e-9)
    for k, alpha in enumerate(alphas):
        now, read = 0.0, 0
        while True:
            total = alpha + beta * u + gamma * s
            now -= np.log1p(-rng.random()) / total
            while read < len(clock) and clock[read] < now:
                levels[0, k, read], levels[1, k, read] = u, s
                read += 1
            if now >= phase:
                break
            pick = rng.random() * total
            if pick < alpha:
                u += 1
            elif pick < alpha + beta * u:
                u, s = u - 1, s + 1
            else:
                s -= 1
    return levels.reshape(2, -1)

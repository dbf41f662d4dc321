"""dyngen's model of pre-mRNA, mRNA and protein in a regulatory network."""

import numpy as np
import pandas as pd
from anndata import AnnData

from grnbook.datasets import Dataset
from grnbook.errors import InputError, check_range
from grnbook.options import check_options
from grnbook.simulate.backbones import BackboneName, KineticNetwork, draw_network
from grnbook.simulate.tau_leaping import STEPS_PER_HOUR, leap

PARAMETER_NOISE = 0.005
NOISY = ["basal", "transcription_rate", "splicing_rate", "translation_rate"]
NOISY += ["mrna_halflife", "protein_halflife"]


def dyngen(
    *,
    backbone: BackboneName = "linear",
    seed: int = 0,
    n_simulations: int = 5,
    targets_per_tf: int = 9,
    transcription_rate: float | None = None,
    mrna_halflife: float | None = None,
    protein_halflife: float | None = None,
    splicing_minutes: float = 10.0,
    protein: bool = False,
) -> Dataset:
    """Simulate molecule counts in a random network, with dyngen's model.

    Each gene is transcribed at rate ``α f``, where ``f = (b − c^|A| + ∏_A (χ + c)) / ∏_R (1 + χ)``
    over its activators A and regulators R, and ``χ = w (p / K)^h`` for a regulator's protein p
    (Cannoodt et al. 2021, doi:10.1038/s41467-021-24152-2). The kinetics are those of Xue, Wu & Lin
    (2023). Every hourly record of a simulation is a cell; there is no sequencing noise.

    Parameters
    ----------
    backbone
        The wiring of the transcription factors (TFs): 5, 5, 16 or 31 of them.
    seed
        Fixes the network and the noise. Changing a rate leaves every other draw as it was.
    n_simulations
        How many independent runs to pool.
    targets_per_tf
        The mean number of target genes for each TF.
    transcription_rate
        Of every target, per hour. By default each is drawn from 6 to 60.
    mrna_halflife
        Of every target, in hours. By default each is drawn from 1 to 10.
    protein_halflife
        Of every TF, in hours. By default each is drawn from 5 to 10.
    splicing_minutes
        The half-time of splicing, for every gene.
    protein
        Whether to add the layer ``protein``.

    Returns
    -------
    Dataset
        Cells as AnnData (layers ``spliced``, which is also X, and ``unspliced``; ``obs`` has
        ``time`` in hours and ``simulation``; ``var`` has ``is_tf`` and the kinetics), and the true
        signed edges.
    """
    counts = {"seed": seed, "n_simulations": n_simulations, "targets_per_tf": targets_per_tf}
    check_options(dyngen, counts, "dyngen")
    check_range(0, seed=seed)
    check_range(0, 1000, targets_per_tf=targets_per_tf)
    check_range(1, 10_000, n_simulations=n_simulations, splicing_minutes=splicing_minutes)
    check_range(0.001, 10_000, transcription_rate=transcription_rate)
    check_range(0.05, 1000, mrna_halflife=mrna_halflife, protein_halflife=protein_halflife)
    network = draw_network(backbone, seed, targets_per_tf)
    genes, is_tf = network.genes, network.genes["is_tf"]
    genes["splicing_rate"] = np.log(2) * 60 / splicing_minutes
    for name, value, which in [
        ("transcription_rate", transcription_rate, ~is_tf),
        ("mrna_halflife", mrna_halflife, ~is_tf),
        ("protein_halflife", protein_halflife, is_tf),
    ]:
        if value is not None:
            genes.loc[which, name] = value
    return simulate_network(network, seed=seed, n_simulations=n_simulations, protein=protein)


def simulate_network(
    network: KineticNetwork, *, seed: int = 0, n_simulations: int = 5, protein: bool = False
) -> Dataset:
    """Run a network from ``draw_network``, edited or not. See ``dyngen`` for the result."""
    noise, rng = np.random.default_rng(seed).spawn(2)
    genes, edges = _noisy_copies(network, n_simulations, noise)
    frozen = genes.assign(transcription_rate=genes["transcription_rate"] * genes["burn"])
    empty = np.zeros((3, len(genes)), np.int32)
    start = leap(frozen, edges, empty, network.burn_in * STEPS_PER_HOUR, 1, rng, protein)[-1]
    path = leap(genes, edges, start, STEPS_PER_HOUR, network.hours, rng, protein)

    n, times = len(network.genes), np.arange(network.hours + 1.0)
    u, s, p = path.reshape(len(times), 3, -1, n).transpose(1, 2, 0, 3).reshape(3, -1, n)
    runs = np.repeat(np.arange(n_simulations), len(times))
    obs = pd.DataFrame({"simulation": runs, "time": np.tile(times, n_simulations)})
    layers = {"spliced": s.copy(), "unspliced": u.copy()} | ({"protein": p} if protein else {})
    cells = AnnData(s.copy(), obs.rename("cell{}".format), network.genes.copy(), layers=layers)
    truth = network.edges[["regulator", "target", "effect"]].rename(columns={"effect": "sign"})
    return Dataset(cells, truth)


def _noisy_copies(
    network: KineticNetwork, copies: int, rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Lay the simulations side by side as one network, each with its parameters perturbed."""
    n, row = len(network.genes), network.genes.index.get_indexer
    genes = pd.concat([network.genes] * copies, ignore_index=True)
    edges = pd.concat([network.edges] * copies, ignore_index=True)
    for end in ("regulator", "target"):
        edges[end] = np.add.outer(n * np.arange(copies), row(network.edges[end])).ravel()
    for table, columns, own in zip(
        (genes, edges), (NOISY, ["strength", "hill"]), rng.spawn(2), strict=True
    ):
        table[columns] *= own.normal(1, PARAMETER_NOISE, (len(table), len(columns)))
    genes["basal"] = genes["basal"].clip(upper=1)
    gamma = genes["mrna_decay_rate"] = np.log(2) / genes["mrna_halflife"]
    delta = genes["protein_decay_rate"] = np.log(2) / genes["protein_halflife"]
    alpha, beta = genes["transcription_rate"], genes["splicing_rate"]
    max_protein = alpha / (beta + gamma) * beta / gamma * genes["translation_rate"] / delta
    if max_protein.max() > 2e9:
        raise InputError("Protein counts would overflow. Lower the rates or the half-lives.")
    edges["dissociation"] = max_protein.to_numpy()[edges["regulator"]] / 2
    return genes, edges

"""Public benchmarks, each as cells with the network that they are scored against."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from grnbook import simulate
from grnbook.datasets.registry import fetch
from grnbook.network import edge_table
from grnbook.reading.edges import read_edges

# The arrays carry no names; these are in the order of Wang et al. (2024), sections 5.1 and 5.2.
THP1_GENES = (
    "BCL6 CEBPB CEBPD EGR2 FLI1 HOXA10 HOXA13 IRF8 MAFB MYB "
    "NFATC1 NFE2L1 PPARD PPARG PRDM1 RUNX1 SNAI3 TCFL5 TFPT UHRF1"
)
HESC_GENES = (
    "POU5F1 AEBP2 MIER1 SMAD2 ZNF652 ZFX TERF1 SOX11 BBX "
    "ZFP42 TULP4 ZNF471 ARID4B ZNF483 SHOX ZNF587 ZFP14 CEBPZ"
)
BURSTY = ["FN4", "CN5", "FN8", "BN8", "Trees10", "Trees20", "Trees100"]


class Dataset(NamedTuple):
    """Cells (a DataFrame or an AnnData) and the true edges (regulator, target, sign)."""

    cells: Any
    truth: pd.DataFrame


def thp1() -> Dataset:
    """Load 20 genes in 120 THP-1 cells at each of 8 times, in hours."""
    snapshots, network = _array("wendy/THP1/THP1_data"), _array("wendy/THP1/THP1_A")
    return _from_snapshots(snapshots, [0, 1, 6, 12, 24, 48, 72, 96], network, THP1_GENES.split())


def hesc() -> Dataset:
    """Load 18 genes in differentiating embryonic stem cells at 6 times, in hours."""
    snapshots = [_array(f"wendy/hESC/hESC_data{k}") for k in range(6)]
    network = _array("wendy/hESC/hESC_A")
    return _from_snapshots(snapshots, [0, 12, 24, 36, 72, 96], network, HESC_GENES.split())


def dream4(n_genes: int, index: int) -> Dataset:
    """Load DREAM4 time series 0–4 of 10 or 100 genes; ``track`` numbers the trajectories."""
    series = _array(f"wendy/DREAM4/DREAM4_data_{n_genes}_{index}")
    network = _array(f"wendy/DREAM4/DREAM4_A_{n_genes}_{index}")
    cells, truth = _from_snapshots(series, range(0, 1001, 50), network, _numbered(n_genes))
    return Dataset(cells.assign(track=cells.groupby("time").cumcount()), truth)


def sinc_network(n_genes: int, index: int) -> pd.DataFrame:
    """Load a signed network of 10 or 20 genes: 0–9 are from E. coli and 10–19 from yeast."""
    signs = _array(f"wendy/SINC/{('Ecoli', 'Yeast')[index // 10]}{n_genes}genes_{index % 10}")
    return _weights(signs)


def bursty(network: str, replicate: int) -> Dataset:
    """Load replicate 1–5 of a network in ``BURSTY``, less the stimulus."""
    rows = np.loadtxt(fetch(f"bursty/{network}/Data/data_{replicate}.txt"))[:, 1:]
    genes = _numbered(len(rows) - 2)
    cells = pd.DataFrame(rows[2:].T, columns=genes).assign(time=rows[0])
    signs = _array(f"bursty/{network}/True/inter_{replicate}")[1:, 1:]
    return Dataset(cells, edge_table(signs, genes))


def bursty_peer(network: str, replicate: int, peer: str) -> pd.DataFrame:
    """Load the stored weights of CARDAMOM, HARISSA, SINCERITIES, GENIE3 or PIDC."""
    return _weights(_array(f"bursty/{network}/{peer}/score_{replicate}")[1:, 1:])


def time_course(name: str, index: int = 0, seed: int = 0) -> Dataset:
    """Load SINC 10, DREAM4 100, a bursty network, THP-1 or the like, with a column ``time``.

    ``index`` numbers the network or the replicate. SINC's cells are simulated from ``seed``.
    """
    family, _, size = name.partition(" ")
    if family == "SINC":
        cells, truth = simulate.sinc(network=sinc_network(int(size), index), seed=seed)
        return Dataset(cells.to_df().assign(time=cells.obs["time"]), truth)
    if family == "DREAM4":
        return dream4(int(size), index)
    return bursty(name, index) if name in BURSTY else {"THP-1": thp1, "hESC": hesc}[name]()


def beeline(model: str, replicate: int, dropout: int = 0) -> Dataset:
    """Load replicate 1–10 of mCAD, VSC, HSC or GSD, at dropout 0, 50 or 70."""
    return _beeline(_curated(model, replicate, dropout), "refNetwork")


def beeline_pseudotime(model: str, replicate: int, dropout: int = 0) -> pd.DataFrame:
    """Load one column of pseudotime for each trajectory of a curated model."""
    return pd.read_csv(fetch(f"{_curated(model, replicate, dropout)}/PseudoTime.csv"), index_col=0)


def beeline_experimental(name: str, reference: str) -> Dataset:
    """Load mDC or hHep, with the ChIP-Seq, NonSpecific or STRING reference."""
    return _beeline(f"beeline-experimental/{name}", f"{reference}-network")


def _curated(model: str, replicate: int, dropout: int) -> str:
    return f"beeline/{model}/{model}-2000-{replicate}" + (f"-{dropout}" if dropout else "")


def _beeline(folder: str, reference: str) -> Dataset:
    cells = pd.read_csv(fetch(f"{folder}/ExpressionData.csv"), index_col=0).T
    edges = pd.read_csv(fetch(f"{folder}/{reference}.csv")).drop(columns="Score", errors="ignore")
    return Dataset(cells, read_edges(edges).drop_duplicates(["regulator", "target"]))


def _array(name: str) -> np.ndarray:
    return np.load(fetch(f"{name}.npy"))


def _numbered(n_genes: int) -> list[str]:
    return [f"G{number}" for number in range(1, n_genes + 1)]


def _weights(matrix: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(matrix, _numbered(len(matrix)), _numbered(len(matrix)))


def _from_snapshots(snapshots: Any, times: Any, network: np.ndarray, genes: list[str]) -> Dataset:
    cells = pd.DataFrame(np.vstack(list(snapshots)), columns=genes)
    cells["time"] = np.repeat(list(times), [len(snapshot) for snapshot in snapshots])
    return Dataset(cells, edge_table(network, genes))

"""Boolean rules as text: parsed, never executed."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grnbook.errors import InputError, some
from grnbook.methods.problem import Bools
from grnbook.reading.tables import read_table

MAX_REGULATORS = 16
SYNTAX = ("and", "or", "not", "(", ")")


class Rule(NamedTuple):
    signs: dict[str, int]  # each regulator's sign where it is first mentioned
    table: Bools  # one axis of length two for each regulator


def parse(text: str) -> Rule:
    """Tabulate a rule made of gene names, ``and``, ``or``, ``not`` and parentheses."""
    tokens = re.findall(r"[()]|[^\s()]+", text)[::-1]
    signs: dict[str, int] = {}
    names = list(dict.fromkeys(token for token in tokens[::-1] if token not in SYNTAX))
    if len(names) > MAX_REGULATORS:
        raise InputError(f"The rule {text!r} has over {MAX_REGULATORS} regulators; split it.")
    columns = dict(zip(names, np.indices((2,) * len(names), dtype=np.int8) == 1, strict=True))
    malformed = InputError(f"Cannot read the rule {text!r}; write it like 'A and not (B or C)'.")

    def take(token: str) -> bool:
        return tokens[-1:] == [token] and bool(tokens.pop())

    def either(sign: int) -> Bools:
        return both(sign) | (take("or") and either(sign))

    def both(sign: int) -> Bools:
        return single(sign) & (not take("and") or both(sign))

    def single(sign: int) -> Bools:
        if take("not"):
            return ~single(-sign)
        if tokens and tokens[-1] in columns:
            signs.setdefault(tokens[-1], sign)
            return columns[tokens.pop()]
        if take("(") and (inner := either(sign)) is not None and take(")"):
            return inner
        raise malformed

    table = either(1)
    if tokens:
        raise malformed
    return Rule(signs, table)


def read_rows(path: str | Path) -> list[list[str]]:
    """Return the two fields of each row below the header."""
    table = read_table(path)
    if table.shape[1] != 2 or table.columns[0] not in ("Gene", "Genes"):
        raise InputError(f"{path} needs two tab-separated columns, the first headed 'Gene'.")
    return table.fillna("").astype(str).to_numpy().tolist()


def read_rules(source: Mapping[str, str] | str | Path) -> dict[str, Rule]:
    """Parse a mapping, or BoolODE's file with the columns Gene and Rule."""
    rows = list(source.items()) if isinstance(source, Mapping) else read_rows(source)
    rules = {gene: parse(text) for gene, text in rows}
    if not rules or len(rules) < len(rows):
        raise InputError("Give exactly one rule for each gene.")
    if unknown := {name for rule in rules.values() for name in rule.signs} - set(rules):
        raise InputError(
            f"No rule is given for {some(sorted(unknown))}; add one, or mend the name."
        )
    return rules


def read_initial(source: Mapping[str, float] | str | Path) -> dict[str, float]:
    """Read a mapping, or BoolODE's file with a list of Genes and a list of Values."""
    if isinstance(source, Mapping):
        return dict(source)
    genes, values = (re.findall(r"[^\s\[\],'\"]+", field) for field in read_rows(source)[0])
    try:
        return dict(zip(genes, map(float, values), strict=True))
    except ValueError as error:
        raise InputError(f"{source} needs one number for each gene that it lists.") from error

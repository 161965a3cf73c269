"""All the edits that are worth trying on a function."""

from collections import defaultdict
from dataclasses import replace

from helpers.checks.diagnosis.edits.arithmetic import arithmetic_edits
from helpers.checks.diagnosis.edits.calls import call_edits
from helpers.checks.diagnosis.edits.conditions import condition_edits
from helpers.checks.diagnosis.edits.edit import Edit
from helpers.checks.diagnosis.edits.indexes import index_edits
from helpers.checks.diagnosis.edits.missing_steps import missing_steps
from helpers.checks.diagnosis.edits.names import name_edits
from helpers.checks.diagnosis.edits.numbers import number_edits
from helpers.checks.diagnosis.edits.statements import statement_edits
from helpers.checks.diagnosis.source import Source


def all_edits(source: Source, rarest: int) -> list[Edit]:
    """Every single edit and, since a slip is often made twice, each family of them at once."""
    makers = [condition_edits, statement_edits, index_edits, name_edits]
    makers += [arithmetic_edits, number_edits, call_edits]
    singles = [edit for make in makers for edit in make(source) if edit.rarity <= rarest]
    singles += missing_steps(source, rarest)
    families: dict[object, list[Edit]] = defaultdict(list)
    for edit in singles:
        if edit.family:
            families[edit.family].append(edit)
            families[edit.family, edit.why].append(edit)  # the very same piece of code
    groups = dict.fromkeys(tuple(edits) for edits in families.values() if len(edits) > 1)
    return singles + [_together(edits) for edits in groups]


def _together(edits: tuple[Edit, ...]) -> Edit:
    changes = {old: new for edit in edits for old, new in edit.changes.items()}
    why = f"{edits[0].why} The same slip comes more than once."
    return replace(edits[0], changes=changes, why=why)

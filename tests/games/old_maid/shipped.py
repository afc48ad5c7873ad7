"""The values of the formulas in published/formulas.yaml, for any deck."""

from functools import partial

from oddsaudit.claims.formulas.arithmetic import evaluate
from oddsaudit.claims.formulas.shipped import shipped_formulas
from oddsaudit.games.old_maid.article.statements import Chances


def _chances(name, pairs):
    values = (evaluate(each.expression, [{"pairs": pairs}]) for each in shipped_formulas(name))
    return Chances(*(value for (value,) in values))


articles_sums, closed_forms = partial(_chances, "sums"), partial(_chances, "closed_forms")

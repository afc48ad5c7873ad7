"""oddsaudit exact"""

from oddsaudit.base.terminal import say
from oddsaudit.cli.console import (
    Format,
    FormatOption,
    GameArgument,
    ParametersArgument,
    print_table,
)

_SHOWN = ("metric", "seat", "value", "sd", "median", "residual", "fraction")
_LONGEST_FRACTION = 45


def exact(
    game: GameArgument, params: ParametersArgument = None, form: FormatOption = Format.TABLE
) -> None:
    """Compute a game's exact values from its rules.

    \b
    Examples:
      oddsaudit exact old_maid cards=51
      oddsaudit exact old_maid players=3 deck=queen
      oddsaudit exact dreidel players=4 penalty=2 --format csv
      oddsaudit exact dreidel_ruin players=3 coins=10
    """
    from oddsaudit.model.registry import make_case, split_assignments
    from oddsaudit.theory.table import solved_table

    table = solved_table(make_case(game, split_assignments(params or ())))
    if form is not Format.TABLE:
        print_table(table, form, _SHOWN)
        return
    means = table[table["level"].isna()]
    is_long = means["fraction"].fillna("").str.len() > _LONGEST_FRACTION
    medians = table[table["tail"] <= 0.5].groupby("metric")["level"].min()
    shown = means.assign(
        median=means["metric"].map(medians).astype("Int64"),
        value=means["value"].map("{:.10g}".format),
        fraction=means["fraction"].mask(is_long, "…"),
    )
    print_table(shown, form, _SHOWN)
    if len(means) < len(table) or is_long.any():
        say("--format csv or json adds the distributions and any long fractions")

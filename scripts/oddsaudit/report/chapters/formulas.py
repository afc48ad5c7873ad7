"""The chapter on a user's own formulas, which is also the sheet of `oddsaudit formula`."""

from collections.abc import Sequence

from oddsaudit.claims.formulas.outcome import Outcome
from oddsaudit.model.naming import game_title, metric_title
from oddsaudit.report.document import Answer, Chapter


def formulas_chapter(outcomes: Sequence[Outcome]) -> Chapter:
    titled = [(_title(outcome), outcome) for outcome in outcomes]
    return Chapter(
        "Formulas checked" if len(outcomes) > 1 else "A formula checked",
        "report/chapters/formulas.html.j2",
        {"outcomes": titled},
        answers=[_answer(titled)],
    )


def _title(outcome: Outcome) -> str:
    quantity = metric_title(outcome.game, outcome.metric).lower()
    return outcome.title or f"{game_title(outcome.game)}: {quantity}"


def _answer(titled: Sequence[tuple[str, Outcome]]) -> Answer:
    """Answers "Are the formulas right?" for the first page, with the first one that fails."""
    wrong = [(title, outcome) for title, outcome in titled if not outcome.holds]
    title, shown = (wrong or titled)[0]
    if len(titled) == 1:
        question, short = "Is the formula right?", "No."
    else:
        question, short = "Are the formulas right?", f"No: {len(wrong)} of {len(titled)} failed."
    if wrong:
        return Answer(question, short, f"{title}. {shown.sentences}", "bad")
    detail = f"{title}. {shown.finding}" if len(titled) == 1 else f"All {len(titled)} of them hold."
    return Answer(question, "Yes, in every case checked.", detail, "good")

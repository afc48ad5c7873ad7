"""Real tops as a chapter: are they fair, and what does their bias do to a game?"""

from oddsaudit.base.wording import counted, percent
from oddsaudit.published import FOLDER
from oddsaudit.reading.spins.counts import OTHER
from oddsaudit.reading.spins.faces import LETTERS
from oddsaudit.reading.spins.reader import read_tops
from oddsaudit.report.chapters.tops_figures import shares_figure, winnings_figure
from oddsaudit.report.document import Answer, Chapter
from oddsaudit.tops import summary
from oddsaudit.tops.fairness import FAIR_SHARE, Study
from oddsaudit.tops.winnings import FEWEST_FOR_INTERVAL

MOST_LISTED = 100
MOST_DRAWN = 9
MOST_SEATS_LISTED = 8


def tops_chapter(study: Study) -> Chapter:
    listed = study.findings
    if len(listed) > MOST_DRAWN:
        listed = sorted(listed, key=lambda finding: finding.evenness.p)[:MOST_LISTED]
    playable = [finding for finding in listed if finding.winnings]
    context = {
        "study": study,
        "listed": listed,
        "playable": playable,
        "lumped": [finding for finding in listed if not finding.top.has_all_faces],
        "endless": [f for f in listed if f.top.has_all_faces and not f.winnings],
        "most_drawn": MOST_DRAWN,
        "most_seats": MOST_SEATS_LISTED,
        "fewest_for_interval": FEWEST_FOR_INTERVAL,
        "letters": LETTERS,
        "spins_needed": summary.spins_needed(study),
        "shares_figure": shares_figure(listed[:MOST_DRAWN]),
        "winnings_figure": playable and winnings_figure(playable[:MOST_DRAWN], study.fair_winnings),
    }
    published = set(read_tops(FOLDER / "spins.csv"))
    sources = ["nemiroff"] if any(finding.top in published for finding in study.findings) else []
    return Chapter("Real tops", "report/chapters/tops.html.j2", context, [_answer(study)], sources)


def _answer(study: Study) -> Answer:
    """Answers "Is the top fair?" for the first page, with the worst face if it is not."""
    findings = study.findings
    unfair = [finding for finding in findings if finding.is_unfair]
    spins = counted(sum(finding.top.spins for finding in findings), "spin")
    is_one = len(findings) == 1
    question = "Is the top fair?" if is_one else f"Are the {len(findings):,} tops fair?"
    unread = f" In the files, {summary.count_unchecked(study)}." if study.unchecked else ""
    if not unfair:
        room = summary.points(max(finding.largest_bias for finding in findings))
        face = "face" if all(finding.top.has_all_faces for finding in findings) else "counted face"
        detail = f"After {spins}, a {face}’s chance may still be off by up to {room}.{unread}"
        return Answer(question, "No bias was found.", detail)
    worst = max(
        (share for finding in unfair for share in finding.shares if share.face != OTHER),
        key=lambda share: abs(share.estimate - share.fair),
    )
    detail = (
        f"The evidence is {spins}. At worst, {worst.face} came up {percent(worst.estimate)} of the "
        f"time instead of {percent(FAIR_SHARE, 0)}.{unread}"
    )
    some = f"{len(unfair):,} {'is' if len(unfair) == 1 else 'are'} not."
    return Answer(question, "No." if len(unfair) == len(findings) else some, detail, "bad")

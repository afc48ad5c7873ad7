from fractions import Fraction

from oddsaudit.games.first_six.parameters import Parameters

from oddsaudit.model.game import Key
from oddsaudit.theory.values import Law, Solution, Value, Wanted


def solve(params: Parameters, wanted: Wanted) -> Solution:
    six, miss = Fraction(1, 6), Fraction(5, 6)
    law = Law([Fraction(0), *(miss**k * six for k in range(200))], tail=miss**200)
    solution = {Key("rolls"): Value(1 / six, variance=miss / six**2, law=law)}
    for seat in range(1, params.players + 1):
        solution[Key("rolls_six", seat)] = Value(
            miss ** (seat - 1) * six / (1 - miss**params.players)
        )
    return solution

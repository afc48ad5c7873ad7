"""Answers "Is my own top fair?" from the counts that reading/spins gives.

fairness.py   tests each top, and estimates its faces' chances; start at `study_tops`
winnings.py   what each seat would win at dreidel with such a top
summary.py    the findings in sentences
"""

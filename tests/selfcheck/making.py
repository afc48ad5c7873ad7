"""What the self-check's jobs might have found."""

import numpy as np


def families(alarms=0, rejections=0, uncovered=0, misses=0, small=0, p_values=None):
    p_values = (np.arange(300) + 0.5) / 300 if p_values is None else p_values
    return [
        {
            "rejected": run < rejections,
            "alarm": run < alarms,
            "covered": run >= uncovered,
            "samples": [{"planting": "dreidel", "test": "z", "p": p, "covered": run >= misses}],
            "of_batches": {"batch_spread": [0.04 if run < small else 0.06], "batch_repeats": []},
        }
        for run, p in enumerate(p_values)
    ]


def rung(bug, trials, alarms, **more):
    keenest = {"params": "players=4", "metric": "winnings", "seat": 2, "test": "z"}
    return {
        "game": "dreidel",
        "planting": "dreidel",
        "bug": bug,
        "description": bug.title(),
        "control": False,
        "excuse": None,
        "trials": trials,
        "alpha": 0.001,
        "repeats": 5,
        "alarms": alarms,
        "rate": alarms / 5,
        "low": 0.25,
        "high": 0.75,
        **keenest,
        **more,
    }

"""Judges a log of games from someone else's simulator, and names its mistake.

`marking` takes files, and `simulators` programs and functions. Both hand a log to `judging`, which
runs the tests of `testing`. If one disagrees, `departure` says how, and `diagnosis` looks for the
cause. All that is found goes into one `CheckResult`.
"""

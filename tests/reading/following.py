"""Reads a file as a user would: by pasting the examples that the messages give."""

import re
import shlex

from oddsaudit.base.errors import InputError
from oddsaudit.reading.claims.reader import read_claims

_WORD = r"""(?:'[^']*'|"[^"]*"|[\w.+/%-]*\w)+"""
_OPTION = rf"--[a-z]+ {_WORD}|\b[a-z_]+=[\w.+/]*\w"
_EXAMPLE = re.compile(rf"\b(?:as in|use|give|with|as|or|else|in) ((?:(?:{_OPTION}) ?)+)")


def messages(path, options):
    """Each refusal, or else each doubt and each reason why a number is not checked."""
    try:
        reading = read_claims(path, **options)
    except InputError as error:
        return [line for line in error.problems if not re.search(": (ignored|skipped) ", line)]
    doubts = [claim.doubt for claim in reading.claims if claim.doubt]
    return list(dict.fromkeys([*doubts, *(number.reason for number in reading.unchecked)]))


def examples(message):
    """The words of each example in a message. One with METRIC comes once for each choice.

    SEATS stands for the names as they are listed, which must then be their order of play.
    """
    advice = message.partition("; ")[2]
    advice = re.sub(r"SEATS, where SEATS is (.*?) put in that order", r"\1", advice)
    offered = re.search(r"where METRIC is (.*?)(?:, or else|;| \(|\)|$)", advice)
    choices = re.split(", | or ", offered[1].replace("seat N", "seat 1")) if offered else [""]
    found = (e.replace("METRIC", choice) for e in _EXAMPLE.findall(advice) for choice in choices)
    return [shlex.split(example) for example in dict.fromkeys(found)]


def with_words(options, words):
    """The arguments of `read_claims`, with these words of a command line added."""
    options = {"params": {}, "columns": {}, "patterns": []} | options
    words = iter(words)
    for word in words:
        if word == "--column":
            header, _, meaning = next(words).rpartition("=")
            options["columns"] = options["columns"] | {header: meaning}
        elif word == "--pattern":
            options["patterns"] = [*options["patterns"], next(words)]
        elif word == "--trials":
            options["trials"] = int(next(words))
        elif word.startswith("--"):
            options[word[2:]] = next(words)
        else:
            options["params"] = options["params"] | dict([word.split("=")])
    return options

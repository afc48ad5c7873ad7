"""Finds what a web page's own style sheets do to its text, with tinycss2 and cssselect2."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import cssselect2
import tinycss2
from lxml import etree

# The first that matches counts. No other property can change which digits a page shows.
_LOOKS = {
    "gone": r"display:none",
    "blank": r"visibility:(hidden|collapse)|opacity:0(\.0*)?%?;|text-decoration[^;]*line-through",
    "sup": r"vertical-align:(super|text-top)|font-variant-position:super",
    "sub": r"vertical-align:sub|font-variant-position:sub",
    "bar": r"text-decoration[^;]*overline",
    "clipped": r"clip(-path)?:(?!auto|none)|(left|text-indent):-\d{3}|font-size:0[a-z]*;"
    r"|color:transparent|unicode-bidi:[a-z-]*override",
    "apart": r"vertical-align:(?!baseline|middle|inherit)|position:(absolute|fixed)|float:[lr]"
    r"|(top|bottom|transform|translate):(?!0[a-z]*;|auto|none)|display:(block|table|flex)"
    r"|color:(white|#fff(fff)?;)|font-feature-settings:.su[pb]s",
    "ruled": r"border-top(-style)?:[^;]*solid",
}
_PATTERNS = {look: re.compile(f";(?:{pattern})") for look, pattern in _LOOKS.items()}
_PROPERTIES = re.compile(
    r"display|visibility|opacity|text-(decoration(-line)?|indent)|vertical-align|clip(-path)?|color"
    r"|font-(size|variant-position|feature-settings)|unicode-bidi|position|float|left|top|bottom"
    r"|transform|translate|border-top(-style)?|content"
)

_Declarations = tuple[tuple[bool, str, str], ...]  # whether it is !important, property, value


class TextStyle(NamedTuple):
    """Holds what CSS does to one element's text: how it looks, and what is added around it."""

    look: str = ""  # a key of _LOOKS
    before: str | None = ""  # text that the style sheet adds; None if it cannot be told
    after: str | None = ""


def styles_of(root: etree._Element) -> dict[etree._Element, TextStyle]:
    """Returns the style of each element whose text CSS hides, moves, marks or adds to."""
    styles = {}
    for element, matches in _with_matching_rules(root):
        if not matches and not element.attrib:
            continue
        declared: defaultdict[str | None, _Declarations] = defaultdict(tuple)
        declared[None] = ((False, "display", "none"),) * (element.get("hidden") is not None)
        for _, _, pseudo_element, declarations in matches:
            declared[pseudo_element] += declarations
        declared[None] += _declarations(element.get("style", ""))
        style = TextStyle(
            _look(declared[None]), _added_text(declared["before"]), _added_text(declared["after"])
        )
        if style != TextStyle():
            styles[element] = style
    return styles


def _with_matching_rules(root: etree._Element) -> Iterable[tuple[etree._Element, Any]]:
    """Gives each element of the page with the CSS rules that match it, the weakest first."""
    sheets = (sheet for sheet in root.iter("style") if _is_for_screens(sheet.get("media", "")))
    parsed = (tinycss2.parse_stylesheet(sheet.text or "", True, True) for sheet in sheets)
    rules = [rule for sheet in parsed for rule in _rules(sheet)]
    if not any(_look(declared) or _added_text(declared) != "" for _, declared in rules):
        return zip(root.iter(), repeat(()))  # matching would take a third of the reading's time
    matcher = cssselect2.Matcher()
    for selectors, declarations in rules:
        with suppress(cssselect2.SelectorError):  # a browser skips it too
            for selector in cssselect2.compile_selector_list(selectors):
                matcher.add_selector(selector, declarations)
    wrappers = cssselect2.ElementWrapper.from_html_root(root).iter_subtree()
    return ((wrapper.etree_element, matcher.match(wrapper)) for wrapper in wrappers)


def _rules(sheet: Iterable[Any]) -> Iterator[tuple[Any, _Declarations]]:
    """Yields the selectors and declarations of each rule that holds on screen and affects text."""
    for rule in sheet:
        if rule.type == "qualified-rule":
            if declarations := _declarations(tinycss2.serialize(rule.content)):
                yield rule.prelude, declarations
        elif getattr(rule, "lower_at_keyword", "") in ("media", "supports", "layer"):
            is_active = rule.content and _is_for_screens(tinycss2.serialize(rule.prelude))
            yield from _rules(tinycss2.parse_rule_list(rule.content) if is_active else ())


def _is_for_screens(query: str) -> bool:
    """Tells whether a media query holds on a wide screen, unlike "print" or "(max-width: 40em)"."""
    return any(not re.search(r"print|speech|max-|prefers|not ", part) for part in query.split(","))


@lru_cache(maxsize=1024)
def _declarations(css: str) -> _Declarations:
    """Parses CSS such as "display: none; margin: 0", and keeps what may change the text shown."""
    return tuple(
        (each.important, each.lower_name, tinycss2.serialize(each.value).strip())
        for each in tinycss2.parse_blocks_contents(css, True, True)
        if each.type == "declaration" and _PROPERTIES.fullmatch(each.lower_name)
    )


def _winning(declarations: _Declarations) -> dict[str, str]:
    """Returns the value in force for each property: the last one, unless another is !important."""
    return {name: value for _, name, value in sorted(declarations, key=lambda each: each[0])}


@lru_cache(maxsize=1024)
def _look(declarations: _Declarations) -> str:
    """Returns the key of `_LOOKS` that the declarations amount to, such as "sup", or else ""."""
    css = "".join(f";{name}:{value}" for name, value in _winning(declarations).items()).lower()
    return next((look for look, pattern in _PATTERNS.items() if pattern.search(f"{css};")), "")


@lru_cache(maxsize=1024)
def _added_text(declarations: _Declarations) -> str | None:
    """Returns the text that a ::before or ::after rule adds to a number, or None if it is unknown.

    Text without a digit or a sign, such as an icon, counts as "".
    """
    content, look = _winning(declarations).get("content", "none"), _look(declarations)
    if content in ("none", "normal") or look in ("gone", "blank"):
        return ""
    token = tinycss2.parse_one_component_value(content)
    if token.type == "string" and not re.search(r"[-\d−–.,/√<>≤≥%‰]", token.value):
        return ""  # an icon or a label
    return str(token.value) if token.type == "string" and not look else None

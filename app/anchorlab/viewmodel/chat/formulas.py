"""Shows a LaTeX formula as one legible line of HTML."""

import re
from functools import cache
from html import escape
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

# Code points that Unicode keeps for such uses stand for the tags until the text has been escaped.
_SUB, _END_SUB, _SUP, _END_SUP = "\ufdd0\ufdd1\ufdd2\ufdd3"
_TAGS = str.maketrans({_SUB: "<sub>", _END_SUB: "</sub>", _SUP: "<sup>", _END_SUP: "</sup>"})
_FRACTIONS = ("frac", "dfrac", "tfrac")
_OPERATORS = {
    **{"to": "→", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "approx": "≈", "in": "∈"},
    **{"cdot": "·", "times": "×", "div": "÷", "pm": "±", "mid": "|"},
}
_SYMBOLS = {name: f" {sign} " for name, sign in _OPERATORS.items()} | {"{": "{", "}": "}"}
_PERCENT = re.compile(r"(?<!\\)%")  # LaTeX would drop the rest of the line
_LAYOUT = ("left", "right", "displaystyle", "big", "Big", "bigl", "bigr", "limits", "boxed", "operatorname")


def formula_html(latex: str) -> str:
    """Return the formula with its symbols, indices and fractions. One that cannot be read is shown as written."""
    parsing, converter = _converters()
    try:
        if latex != latex.translate(_TAGS):
            raise ValueError("it holds the stand-ins for tags")
        walker = latexwalker.LatexWalker(_PERCENT.sub(r"\\%", latex), parsing, tolerant_parsing=False)
        text = " ".join(converter.nodelist_to_text(walker.get_latex_nodes()[0]).split())
    except Exception:  # the library raises many kinds on malformed input
        text = ""
    if not text:
        return f"<code>{escape(latex.strip())}</code>"
    return f'<span class="formula">{escape(text).translate(_TAGS)}</span>'


def _arguments(node: Any, converter: Any) -> list[str]:
    return [converter.nodelist_to_text([argument]).strip() for argument in node.nodeargd.argnlist]


def _index(node: Any, l2tobj: Any) -> str:  # the library passes itself under this name
    (text,) = _arguments(node, l2tobj)
    return f"{_SUB}{text}{_END_SUB}" if node.specials_chars == "_" else f"{_SUP}{text}{_END_SUP}"


def _fraction(node: Any, l2tobj: Any) -> str:
    return "/".join(text if len(text) == 1 or text.isdigit() else f"({text})" for text in _arguments(node, l2tobj))


def _root(node: Any, l2tobj: Any) -> str:
    degree, text = _arguments(node, l2tobj)
    return f"{_SUP}{degree}{_END_SUP}√({text})" if degree else f"√({text})"


def _binomial(node: Any, l2tobj: Any) -> str:
    return f"C({', '.join(_arguments(node, l2tobj))})"


def _unknown(node: Any) -> str:
    return f" {node.macroname} " if node.macroname.isalpha() else " "


@cache
def _converters() -> tuple[Any, Any]:
    parsing, writing = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    parsing.add_context_category(
        "formulas",
        macros=[macrospec.MacroSpec(name, "{{") for name in (*_FRACTIONS, "binom")],
        specials=[macrospec.SpecialsSpec(mark, macrospec.MacroStandardArgsParser("{")) for mark in "_^"],
        prepend=True,
    )
    macros = dict.fromkeys(_FRACTIONS, _fraction) | dict.fromkeys(_LAYOUT, "") | _SYMBOLS
    macros |= {"sqrt": _root, "binom": _binomial}
    writing.add_context_category(
        "formulas",
        macros=[latex2text.MacroTextSpec(name, shown) for name, shown in macros.items()],
        specials=[latex2text.SpecialsTextSpec(mark, _index) for mark in "_^"],
        prepend=True,
    )
    writing.set_unknown_macro_spec(latex2text.MacroTextSpec("", _unknown))
    return parsing, latex2text.LatexNodes2Text(writing, strict_latex_spaces={"between-latex-constructs": True})

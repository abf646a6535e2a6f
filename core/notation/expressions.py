"""Formulas of our own, written once as arithmetic, and both typeset and evaluated from that. Never users' text."""

import ast
import operator
from collections.abc import Callable, Mapping

import numpy as np
from scipy import special

from ..arrays import Values

_OPERATIONS: dict[type, Callable[..., Values]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: np.float_power,
}
# Each function, and how it is typeset around its arguments.
_FUNCTIONS: dict[str, tuple[Callable[..., Values], str]] = {
    "sqrt": (np.sqrt, r"\sqrt{#}"),
    "max": (np.maximum, r"\max(#, #)"),
    "exp": (np.exp, r"\exp\!\left(#\right)"),
    "log": (np.log, r"\log\!\left(#\right)"),
    "abs": (np.abs, r"\left|#\right|"),
    "factorial": (special.factorial, "#!"),
    "choose": (special.binom, r"\binom{#}{#}"),
    "Gamma": (special.gamma, r"\Gamma(#)"),
}
_CONSTANTS = {"pi": np.pi, "e": np.e}
_SUM, _PRODUCT, _POWER = range(3)


def evaluate(formula: str, values: Mapping[str, Values]) -> Values:
    def value(node: ast.expr) -> Values:
        match node:
            case ast.Name(id=name):
                return values[name] if name in values else _CONSTANTS[name]
            case ast.UnaryOp(op=ast.USub(), operand=inner):
                return -value(inner)
            case ast.BinOp(left=left, op=sign, right=right):
                return _OPERATIONS[type(sign)](value(left), value(right))
            case ast.Call(func=ast.Name(id=name), args=inner):
                return _FUNCTIONS[name][0](*map(value, inner))
        return float(ast.literal_eval(node))

    return value(ast.parse(formula, mode="eval").body)


def latex(formula: str, words: Mapping[str, str], times: str = r"\cdot") -> str:
    """`words` gives the symbol or the number that stands for each name."""

    def typeset(node: ast.expr, within: int = _SUM) -> str:
        text, binds = parts(node)
        return rf"\left({text}\right)" if binds < within else text

    def parts(node: ast.expr) -> tuple[str, int]:
        """The text, and the tightest place where it can stand without brackets."""
        match node:
            case ast.Name(id=name):
                text = words.get(name, name)
                return (f"({text})" if text.startswith("-") else f"{{{text}}}"), _SUM if r"\times" in text else _POWER
            case ast.UnaryOp(operand=inner):
                return f"-{typeset(inner, _PRODUCT)}", _SUM
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                return rf"\frac{{{typeset(left)}}}{{{typeset(right)}}}", _PRODUCT
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                return f"{typeset(left, _POWER)}^{{{typeset(right)}}}", _PRODUCT
            case ast.BinOp(left=ast.UnaryOp(operand=inner), op=ast.Mult(), right=right):
                return f"-{typeset(inner, _PRODUCT)} {times} {typeset(right, _PRODUCT)}", _SUM
            case ast.BinOp(left=left, op=ast.Mult(), right=right):
                return f"{typeset(left, _PRODUCT)} {times} {typeset(right, _PRODUCT)}", _PRODUCT
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                return f"{typeset(left)} + {typeset(right)}", _SUM
            case ast.BinOp(left=left, right=right):
                return f"{typeset(left)} - {typeset(right, _PRODUCT)}", _SUM
            case ast.Call(func=ast.Name(id=name), args=inner):
                return _FUNCTIONS[name][1].replace("#", "%s") % tuple(map(typeset, inner)), _PRODUCT
        return ast.unparse(node), _POWER

    return typeset(ast.parse(formula, mode="eval").body)

"""Prints docs/families.md from the declarations."""

from . import FAMILIES, Family, Parameter, categorical

_HEAD = """# Families

`make docs` writes this page from the declarations in `core/families`. Each family is a likelihood, a prior
and a simulator. Arguments go in this order, or by name, or by one of the letters in brackets.

| Notation | Convention | Values | Parameters |
|---|---|---|---|
"""


def _letters(family: Family, parameter: Parameter) -> str:
    letters = [
        own for own in (parameter.symbol, *family.in_books.get(parameter.name, "").split()) if own != parameter.name
    ]
    return f" ({', '.join(letters)})" if letters else ""


def _line(family: Family) -> str:
    if family.kind == "categories":
        return (
            f"| `{family.name}(label, …)` | {family.convention} | {family.values.words} | one chance for each label |"
        )
    names = ", ".join(p.name + f"={p.default:g}" * p.optional for p in family.parameters)
    ranges = "; ".join(f"`{p.name}`{_letters(family, p)}: {p.range.words}" for p in family.parameters)
    return f"| `{family.name}({names})` | {family.convention} | {family.values.words} | {ranges} |"


def reference() -> str:
    return _HEAD + "\n".join(map(_line, [*FAMILIES.values(), categorical(["a", "b"])]))


if __name__ == "__main__":
    print(reference())

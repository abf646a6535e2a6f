"""The first minute, at any time, and apart from the visitor's own analysis."""

import pages
from pages import update


def show() -> None:
    update.show("start")


if __name__ == "__main__":
    pages.run()

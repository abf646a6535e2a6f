"""A scene's words at one step, for a reader who has no picture."""

from .scene import Scene


def transcript(scene: Scene, row: int | None = None) -> list[str]:
    """At the last step, or at the one that has taken in `row` rows."""
    step = len(scene.rows) - 1 if row is None else scene.step_of(row)
    table = [
        *([["", *scene.columns]] if scene.columns else []),
        *([line.label, *(cells[min(step, len(cells) - 1)] for cells in line.texts)] for line in scene.readout),
    ]
    said = [texts[min(step, len(texts) - 1)] for texts in (scene.headlines, scene.captions) if texts]
    rows = ["  " + "".join(f"{cell:<27} " for cell in cells).rstrip() for cells in table]
    return [
        line for line in (scene.title, *said, *rows, *scene.notes, scene.answer if row is None else "") if line.strip()
    ]

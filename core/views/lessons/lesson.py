"""What sets a lesson's view apart."""

from functools import partial

from ..shared import never
from ..view import View

lesson_view = partial(View, position="frame", about_data=never)

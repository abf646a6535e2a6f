import sys

if sys.version_info < (3, 15):
    NEEDED = f"NextPrior needs Python 3.15 or later, and this is Python {sys.version.split()[0]}."
    if "streamlit" in sys.modules:
        sys.modules["streamlit"].error(NEEDED)
        sys.modules["streamlit"].stop()
    sys.exit(NEEDED)

import pages

pages.run()

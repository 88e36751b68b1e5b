"""Usage: python3 -B tests/golden/generator RELEASED_BINARY"""

import shutil
import sys

if len(sys.argv) != 2:
    sys.exit(__doc__)

import artifacts
import interface
import states
from sandbox import GOLDEN

for part in (artifacts, states, interface):
    shutil.rmtree(GOLDEN / part.__name__, ignore_errors=True)
    part.generate()

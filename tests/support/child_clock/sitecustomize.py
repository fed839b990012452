"""Sets a process that a test starts to the tests' clock. Python imports a module of this name unasked."""

import os
import sys
import time

# An environment that a test has installed lacks time-machine, so it is borrowed from the tests' own.
sys.path.append(os.environ["TESTS_CLOCK_LIBRARY"])
# It would import these if it could, which takes longer than starting Python does.
sys.modules.update(pytest=None, dateutil=None)
try:
    import time_machine
except ImportError:  # Another version of Python.
    pass
else:
    time_machine.travel(time.time() + float(os.environ["TESTS_CLOCK_SHIFT"])).start()
finally:
    del sys.path[-1], sys.modules["pytest"], sys.modules["dateutil"]

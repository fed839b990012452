"""Runs a test command with a PostgreSQL server that lasts as long as it does."""

import os
import subprocess
import sys

from tests.support.servers import PostgreSQL

if not PostgreSQL.program:
    sys.exit("PostgreSQL is not installed: initdb is neither on the PATH nor under /usr/lib/postgresql.")
with PostgreSQL() as server:
    sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"MEALPLANNER_TEST_DATABASE_URL": server.url}))

TABLE = """
public     GET  /service-worker.js
public     GET  /offline/
signed-in  GET  /offline/pages/
signed-in  GET  /offline/session/
"""


def objects(people):
    return {}

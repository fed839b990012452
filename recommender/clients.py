"""What kind of program a request came from, going by its user agent. Only the kind is ever stored."""

import re
from enum import IntEnum
from functools import lru_cache

_ROBOT = re.compile(
    r"(?<!cu)bot(?![a-z])|crawl|spider|scrap(?:er|y|ing)|slurp|archiver|httrack|nutch|heritrix|colly"
    r"|externalhit|lighthouse|mediapartners|pingdom|\+https?://"
)
_DRIVEN_BROWSER = re.compile(r"headless|phantomjs|selenium|playwright|puppeteer|cypress|jsdom|powershell")


class Client(IntEnum):
    BROWSER = 0
    SCRIPT = 1  # a library, a command-line tool or a driven browser, which may well act for a person
    ROBOT = 2  # says that it crawls or scrapes


@lru_cache(maxsize=1024)
def client_of(user_agent: str) -> Client:
    agent = user_agent[:500].lower()
    if _ROBOT.search(agent):
        return Client.ROBOT
    is_browser = agent.startswith(("mozilla/", "opera/")) and not _DRIVEN_BROWSER.search(agent)
    return Client.BROWSER if is_browser else Client.SCRIPT

"""Reading a page's forms as a browser would."""

import html
import re
from html.parser import HTMLParser


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields, self.select, self.textarea, self.in_template = {}, None, None, False

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        self.in_template |= tag == "template"
        if self.in_template:
            return
        if tag == "input" and given.get("type") == "checkbox":
            self.fields.setdefault(name, []).extend([given.get("value", "on")] * ("checked" in given))
        elif tag == "input" and name and (given.get("type") != "radio" or "checked" in given):
            self.fields[name] = given.get("value", "")
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in given or self.select not in self.fields):
            self.fields[self.select] = given["value"]
        self.textarea = name if tag == "textarea" else None

    def handle_data(self, text):
        if self.textarea:
            self.fields[self.textarea], self.textarea = text.strip(), None

    def handle_endtag(self, tag):
        self.in_template &= tag != "template"


def form_on(client, url):
    """What the first form of the page's main part would send untouched."""
    parser = _Fields()
    parser.feed(client.get(url).text.partition("<main")[2].partition("</form>")[0])
    return parser.fields


def undo_url(response):
    return html.unescape(re.search(r'action="([^"]*)">.*?>Undo<', response.text)[1])


def words(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page).split())

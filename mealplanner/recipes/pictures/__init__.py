"""A drawing for each recipe. `choosing` says what is in it, and `drawing` makes the SVG.

After a change, raise `store.READER_VERSION` and look at scripts/contact_sheet.py's page. A template shows a
recipe's photo or drawing by including recipes/picture.html.
"""

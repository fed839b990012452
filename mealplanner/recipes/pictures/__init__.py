"""A drawing for each recipe. `choosing` says what is in it, `rules` picks its form, and `drawing` makes it.

A new form needs a table in `data/forms.toml` and a function of its name in `scenes`. After a change, raise
`store.READER_VERSION` and look at scripts/contact_sheet.py's page. A template shows a recipe's photo or
drawing by including recipes/picture.html.
"""

"""The product's own model: many weak signals, added with learned weights."""

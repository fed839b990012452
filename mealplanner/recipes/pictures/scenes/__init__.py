"""One function for each form, which draws it on a canvas."""

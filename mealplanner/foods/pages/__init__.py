"""The admin's food pages, and a person's own."""

"""Auto-plan: from a person and their week to a question for `solver`, and from its answer to edits."""

"""What the pages, API views and commands of every app share."""

"""Long work as rows with progress. The row is the truth; Celery only carries word of it."""

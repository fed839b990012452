"""Leave-one-rating-out without refitting: each rating is subtracted from the sums that it went into."""

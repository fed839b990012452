"""Fast paths that give the same predictions as refitting the algorithms' own classes.

A held-out rating is subtracted from running sums, for each user's ingredients and for each pair of users,
and the neighbours are then chosen again. So it reaches no similarity, mean or ingredient score.
"""

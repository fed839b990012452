"""Fast paths that give the same predictions as refitting the algorithms' own classes."""

#!/usr/bin/env python
from mealplanner.cli import main

if __name__ == "__main__":
    main()

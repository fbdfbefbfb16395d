"""Eyes, neck and waist, from a point to look at."""

"""Where a camera that turns really pointed, judged by how its picture slides."""

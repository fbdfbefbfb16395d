"""A bag or a video, as the input of the stages."""

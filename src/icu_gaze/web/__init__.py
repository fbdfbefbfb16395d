"""The pages: the view, the face on a screen and the players' page."""

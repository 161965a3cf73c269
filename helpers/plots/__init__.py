"""The course's figures. `style`, `figures` and `sliders` serve all the lessons' modules."""
